import { useEffect, useState } from "preact/hooks";
import { answerable, complain, generation } from "./drop";

/** Asks the core again whenever `key` or the run changes. The old answer stays until the new one comes, unless `key` changed. */
export function useFetched<Value>(key: unknown, fetch: () => Promise<Value> | null): Value | undefined {
  const wanted = JSON.stringify(key);
  const [answer, setAnswer] = useState<{ key: string; value: Value }>();
  const [run, ready] = [generation.value, answerable.value];
  // `key` stands for all that `fetch` reads.
  useEffect(() => {
    let current = true;
    if (ready)
      fetch()?.then(
        (value) => current && setAnswer({ key: wanted, value }),
        (error) => current && complain(error),
      );
    return () => {
      current = false;
    };
  }, [wanted, run, ready]);
  return answer?.key === wanted ? answer.value : undefined;
}
