// Serves www/dist on this machine alone, under any path.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

/** Resolves to the listening server. Port 0 takes any free one. */
export function serve(port) {
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://127.0.0.1").pathname.split("/").pop() || "index.html";
    const type = { "index.html": "text/html; charset=utf-8", "sw.js": "text/javascript" }[name];
    if (typeof type !== "string") return response.writeHead(404).end();
    response.writeHead(200, { "content-type": type }).end(readFileSync(new URL(`../dist/${name}`, import.meta.url)));
  });
  return new Promise((resolve, reject) =>
    server.once("error", reject).listen(port, "127.0.0.1", () => resolve(server)),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const server = await serve(Number(process.env.PORT ?? 8080)).catch(() => serve(0));
  console.log(`Tallyline is at http://127.0.0.1:${server.address().port}/`);
}
