// Where things are, and installing what is missing.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const HERE = import.meta.dirname;
export const ROOT = path.resolve(HERE, "../..");
export const WORK = path.join(ROOT, "target/bench");
export const CYCLE = path.resolve(process.env.CYCLE ?? path.join(ROOT, "target/release/examples/cycle"));
export const PAGE = path.resolve(process.env.PAGE ?? path.join(ROOT, "www/dist/index.html"));
const VENV = path.join(ROOT, ".tools/bench");

export const remove = (place) => fs.rmSync(place, { recursive: true, force: true });

/** An empty folder of this name under `target/bench`. */
export function emptyFolder(name) {
  const folder = path.join(WORK, name);
  remove(folder);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

/** Installers write to stderr, so that stdout holds only the table. */
const install = (command, ...args) => execFileSync(command, args, { cwd: HERE, stdio: ["inherit", 2, 2] });

/** Runs `action` unless `folder` was already installed from this `list`. */
function installOnce(list, folder, action) {
  const [wanted, stamp] = [fs.readFileSync(list, "utf8"), path.join(folder, ".installed")];
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === wanted) return;
  action();
  fs.writeFileSync(stamp, wanted);
}

export function installNodePackages() {
  installOnce(path.join(HERE, "package-lock.json"), path.join(HERE, "node_modules"), () => install("npm", "ci"));
}

/** The path of a Python that has the peers. */
export function python() {
  const list = path.join(HERE, "peers/requirements.txt");
  installOnce(list, VENV, () => {
    install("python3", "-m", "venv", VENV);
    install(path.join(VENV, "bin/pip"), "install", "--quiet", "-r", list);
  });
  return path.join(VENV, "bin/python");
}

/** The path of the first of these programs on PATH. If there is none, installs the Debian package of the first name. */
export function program(...names) {
  const folders = process.env.PATH.split(path.delimiter);
  const find = () => names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
  if (!find()) {
    const apt = process.getuid() === 0 ? ["apt-get"] : ["sudo", "apt-get"];
    install(...apt, "update");
    install(...apt, "install", "--yes", names[0]);
  }
  return find();
}
