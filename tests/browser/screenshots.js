// Draws the pictures in docs/images from the built page: `node tests/browser/screenshots.js`.
// With a folder as its argument, it draws every view there instead, in both languages and themes and at 200% zoom.
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { open } from "./support.js";
import { views } from "./views.js";

const IMAGES = fileURLToPath(new URL("../../docs/images", import.meta.url));
const DETAILS = ["table", "differences", "proposal", "profile"];
const [, , all] = process.argv;

test("the manual's pictures", { skip: !!all }, async (t) => {
  const page = await open(t);
  for await (const view of views(page)) {
    await page.mouse.move(0, 0);
    if (view === "failed") await page.screenshot({ path: join(IMAGES, "page.png") });
    if (DETAILS.includes(view)) await page.locator(".detail").screenshot({ path: join(IMAGES, `${view}.png`) });
  }
});

test("every view", { skip: !all }, async (t) => {
  for (const locale of ["en", "ko"]) {
    for (const colorScheme of ["light", "dark"]) {
      for (const zoom of [1, 2]) {
        const viewport = { width: 1280 / zoom, height: 720 / zoom };
        const page = await open(t, { locale, colorScheme, viewport, deviceScaleFactor: zoom });
        for await (const view of views(page)) {
          await page.screenshot({ path: join(all, `${locale}-${colorScheme}-${zoom}-${view}.png`), fullPage: true });
        }
        await page.close();
      }
    }
  }
});
