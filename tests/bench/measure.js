// Measures one row on one host, beside its peers.

import { execFileSync } from "node:child_process";
import * as firefox from "./hosts/firefox.js";
import * as native from "./hosts/native.js";
import * as page from "./hosts/page.js";
import { layOut } from "./inputs/cache.js";

const HOSTS = { native, page, firefox };
const SMALL_RECORDS = 1000;

function prepare(scenario, count) {
  const drop = scenario.drop(count);
  const { folder, paths } = layOut(drop.files);
  // Every side reads from the page cache, so that the disk is not what is timed.
  execFileSync("cat", paths, { stdio: "ignore" });
  return { ...drop, folder, paths };
}

export async function measure(scenario, host, { scale, withPeers }) {
  const count = Math.ceil(scenario.count * scale);
  const session = await HOSTS[host].open();
  const at = async (size) => {
    const drop = prepare(scenario, size);
    return { ...(await session.measure(scenario, drop, size)), bytes: drop.bytes };
  };
  const result = { scenario, host, peers: [] };
  try {
    const hasSmall = !scenario.probe && scenario.group !== "slow";
    if (hasSmall) result.small = await at(Math.min(SMALL_RECORDS, Math.ceil(scenario.count / 100)));
    result.ours = await at(count);
  } finally {
    await session.close();
  }
  for (const [peer, target] of withPeers ? (scenario[host] ?? []) : []) {
    try {
      result.peers.push({ peer, target, ...(await peer.run(count)) });
    } catch (error) {
      throw new Error(`${peer.name}: ${error.message}`, { cause: error });
    }
  }
  return result;
}
