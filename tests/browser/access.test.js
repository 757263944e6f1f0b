// Both languages, both themes, small windows and screen readers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, open, openSample, state, texts } from "./support.js";
import { views } from "./views.js";

for (const [colorScheme, locale] of [
  ["light", "en-US"],
  ["dark", "ko-KR"],
]) {
  test(`axe-core finds nothing serious in any view: ${colorScheme}, ${locale}`, async (t) => {
    const page = await open(t, { colorScheme, locale });
    assert.equal(await page.getAttribute("html", "data-theme"), colorScheme);
    for await (const view of views(page)) await assertAccessible(page, view);
  });
}

for (const [zoom, viewport] of [
  ["100%", { width: 1280, height: 720 }],
  ["200%", { width: 640, height: 360 }],
]) {
  test(`no view is wider than 1280x720 at ${zoom}`, async (t) => {
    const page = await open(t, { viewport });
    for await (const view of views(page)) {
      const tooWide = (all) =>
        all.filter((part) => part.scrollWidth > part.clientWidth).map((part) => `${part.tagName}.${part.className}`);
      assert.deepEqual(await page.$$eval("html, main, .panel, .files", tooWide), [], view);
    }
  });
}

test("Korean follows the browser, findings included, and a choice of language or theme is kept", async (t) => {
  const page = await open(t, { locale: "ko-KR" });
  await openSample(page, "broken");
  assert.equal(await page.getAttribute("html", "lang"), "ko");
  for (const part of ["[data-outcome]", ".file .summary", ".finding-line", ".next", "[role=tab]", "h3"]) {
    const words = await texts(page, part);
    assert(words.length > 0 && words.every((text) => /[가-힣]/.test(text)), `${part}: ${words}`);
  }
  await page.click("[data-action=language]");
  await page.click("[data-action=theme]");
  assert.match((await texts(page, ".finding-line"))[0], /ORDER_COUNT declares 24/);
  assert.deepEqual(
    (await texts(page, ".file .summary")).filter((text) => /[가-힣]/.test(text)),
    [],
  );
  await page.reload();
  await state(page, "idle");
  assert.deepEqual(
    [await page.getAttribute("html", "lang"), await page.getAttribute("html", "data-theme")],
    ["en", "dark"],
  );
});

test("the verdict comes into a live region that was there before it", async (t) => {
  const page = await open(t);
  const region = await page.locator("section[aria-label=Result] [role=status]").elementHandle();
  assert.equal(await region.textContent(), "");
  await openSample(page, "good");
  assert(await region.evaluate((element) => element.isConnected));
  assert.match(await region.textContent(), /Passed.*ORDERS_20260914\.dat: Records: 24/);
});
