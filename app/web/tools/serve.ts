// node serve.ts FOLDER: serves a site on loopback, at the first free port from 8000 on, or at $PORT.
import fs from "node:fs/promises";
import http from "node:http";
import path from "node:path";

const types: Record<string, string | undefined> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};
const folder = path.resolve(process.argv[2] ?? ".");
let port = Number(process.env.PORT ?? 8000);

const server = http.createServer((request, response) => {
  // Parsing takes out every "..". A site's names need no decoding.
  const { pathname } = URL.parse(request.url ?? "", "http://localhost") ?? { pathname: "" };
  const file = path.join(folder, pathname, pathname.endsWith("/") ? "index.html" : "");
  fs.readFile(file).then(
    (contents) =>
      response
        .writeHead(200, {
          "Content-Type": types[path.extname(file)] ?? "application/octet-stream",
          "Cache-Control": "no-cache",
        })
        .end(contents),
    () => response.writeHead(404).end(),
  );
});

server.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EADDRINUSE" && process.env.PORT === undefined) {
    server.listen(++port, "127.0.0.1");
  } else {
    console.error(`warpwalk: cannot serve at port ${String(port)}: ${error.message}`);
    process.exitCode = 2;
  }
});
server.on("listening", () => {
  console.log(`The site is at http://127.0.0.1:${String((server.address() as { port: number }).port)}/ until Ctrl+C.`);
});
server.listen(port, "127.0.0.1");
