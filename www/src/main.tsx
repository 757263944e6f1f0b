import { render } from "preact";
import { App } from "./shell/App";
import { acceptDrops } from "./shell/intake";
import { complain, start } from "./state/drop";

// The page as it came, before anything is drawn, is the copy to keep: it may fetch nothing, not even itself.
const original = document.documentElement.cloneNode(true) as HTMLElement;
const pristine = () => `<!doctype html>\n${original.outerHTML}`;

start().catch(complain);
acceptDrops();
render(<App pristine={pristine} />, document.getElementById("app") ?? document.body);

// The service worker is optional: without it the page works just the same, but needs its host to reload.
if (location.protocol.startsWith("http")) navigator.serviceWorker?.register("sw.js").catch(() => undefined);
