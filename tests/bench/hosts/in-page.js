// Runs in the page before its own scripts. Times are taken here, so that none includes a trip to the driver.

export function instrument() {
  /** Resolves to the time at which `test` first holds. */
  const when = (test) =>
    new Promise((resolve) => {
      const look = () => {
        if (!test()) return;
        observer.disconnect();
        resolve(performance.now());
      };
      const observer = new MutationObserver(look);
      observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      look();
    });
  const state = (name) => when(() => document.body?.dataset.state === name);
  const event = (name) => new Promise((resolve) => addEventListener(name, () => resolve(performance.now()), true));

  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  const [ready, dropped] = [state("idle"), event("change")];

  /** Clicks a download, and resolves to the time at which its Blob was made. */
  const make = (path) =>
    new Promise((resolve) => {
      new PerformanceObserver((list) => {
        for (const mark of list.getEntriesByName("made")) resolve(mark.startTime);
      }).observe({ type: "mark" });
      // A file's tables are listed a moment after its verdict.
      const link = () => document.querySelector(`[data-download="${path}"]`);
      when(link).then(() => link().click());
    });

  /** From the drop to the verdicts or, given paths, to the last of those outputs. */
  async function time(paths) {
    const start = await dropped;
    await when(() => document.body.dataset.state !== "idle");
    let end = await when(() => document.body.dataset.state !== "busy");
    // biome-ignore lint/performance/useDomNodeTextContent: textContent would hold the inlined scripts
    if (document.body.dataset.state !== "done") throw new Error(`the page gave up: ${document.body.innerText}`);
    for (const path of paths ?? []) end = await make(path);
    // The task that showed the result is reported only after the next frame.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    // The browser lists the chosen files in the task that tells the page of them, before the page can run.
    const lengths = tasks.map((task) => task.startTime + task.duration - Math.max(task.startTime, start));
    return { seconds: (end - start) / 1000, task: Math.max(0, ...lengths) };
  }

  /** Called before the drop. The result is then awaited as `bench.timed`. */
  function start(paths) {
    window.bench.timed = time(paths);
  }

  window.bench = { when, state, event, ready, make, start };
}
