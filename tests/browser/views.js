// Every view of the page, reached from the fixtures.
import { changed, drop, fixture, openSample, show, some } from "./support.js";

const [DAY_14, DAY_15] = ["ORDERS_20260914.dat", "ORDERS_20260915.dat"];

/** Brings up each view in turn, and yields its name once it is drawn. */
export async function* views(page) {
  const drawn = (selector) => page.locator(selector).first().waitFor();
  const dropAlone = async (files) => {
    await page.click("[data-action=clear]");
    await drop(page, files);
  };
  yield "welcome";
  await openSample(page, "broken");
  await Promise.all([drawn(".finding:nth-child(2) [data-marked]"), drawn("[data-first-rows]")]);
  yield "failed";
  await page.click("[data-action=show-finding]");
  await Promise.all([drawn(".grid [data-marked]"), drawn(".inspector [data-marked]")]);
  yield "bytes";
  await show(page, DAY_15, "records");
  await page.click('[data-record="4"] [data-column="2"]');
  await page.click("[data-action=hex]");
  await drawn('[data-selection="4"] .hex');
  yield "table";
  await page.click("[data-action=summary]");
  await drawn("[data-summary] tbody tr");
  yield "summary";
  await page.click("[data-tab=differences]");
  await drawn(".grid .changed");
  yield "differences";
  await page.click("[data-action=pairing]");
  yield "pairing";
  await page.click("[data-tab=settings]");
  await page.fill("[data-action=profile-name]", "Orders");
  await page.click("[data-action=save-profile]");
  await drawn("[data-saved]");
  yield "profile";
  await page.$$eval("details", (all) => all.map((section) => section.setAttribute("open", "")));
  await page.locator('[data-key="watch.expect"]').scrollIntoViewIfNeeded();
  yield "profile-keys";
  page.once("dialog", (dialog) => dialog.accept());
  await page.click("[data-saved] button:last-child");
  await page.click("[data-tab=layout]");
  await page.locator("[data-edit=length]").nth(3).fill("23");
  await Promise.all([drawn(".editor [data-rule]"), drawn("[data-outcome=unusable]")]);
  yield "overlap";
  await dropAlone(some(fixture("good"), DAY_14, "ORDERS_20260914.ok"));
  yield "no-layout";
  await page.click("[data-action=propose]");
  await drawn("[data-preview] .line");
  yield "proposal";
  await page.click("[data-action=paste]");
  yield "paste";
  await dropAlone(some(fixture("good"), DAY_14, "layout.md"));
  yield "waiting";
  await openSample(page, "nacha");
  await drawn(".tables");
  yield "groups";
  await openSample(page, "copybook");
  await page.click("[data-tab=layout]");
  await drawn("[data-preview] .line");
  yield "copybook";
  await dropAlone({
    "REMIT.835": changed(changed(fixture("x12")["REMIT_20260914.835"], "197*95", "197*94"), "CAS*PR*1", "CAS*XX*1"),
  });
  await drawn(".finding [data-marked]");
  yield "remittance";
}
