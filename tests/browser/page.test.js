// Each test draws a module with the command in $SURMISE, and uses the page as a person would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PARSER = readFileSync(new URL("parser.ll", import.meta.url), "utf8");

let browser, folder;

before(async () => {
  const executablePath = process.env.PATH.split(delimiter).map((path) => join(path, "chromium")).find(existsSync);
  assert.ok(executablePath, "chromium must be on the path");
  folder = mkdtempSync(join(tmpdir(), "surmise-"));
  browser = await chromium.launch({ executablePath });
});

after(async () => {
  await browser?.close();
  if (folder) rmSync(folder, { recursive: true });
});

/** Runs `check` on the page of a module. The page must raise no error, and ask for nothing but itself. */
function pageTest(name, module, options, check) {
  test(name, async () => {
    const file = join(folder, `${name}.html`);
    execFileSync(process.env.SURMISE, ["graph", "-", "--passes=", "-o", file, ...options], { input: module });
    const [page, address, mishaps] = [await browser.newPage({ offline: true }), pathToFileURL(file).href, []];
    page.on("pageerror", (error) => mishaps.push(error.stack));
    page.on("console", (message) => mishaps.push(message.text()));
    page.on("dialog", (dialog) => mishaps.push("a dialog") && dialog.dismiss());
    page.on("request", (request) => request.url().split("#")[0] !== address && mishaps.push(request.url()));
    await page.goto(address);
    await check(page);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    assert.deepEqual(mishaps, []);
    await page.close();
  });
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const drawn = (page) => texts(page, ".node text:not(.fact)");
const selects = (page, position) => page.locator("h1").getByText(position, { exact: true }).waitFor();

async function find(page, query, position) {
  await page.fill("#search", query);
  await page.press("#search", "Enter");
  await selects(page, position);
}

/** `count` functions, of which number `n` calls those that `callees(n)` lists. */
function callGraph(count, callees) {
  const calls = (n) => callees(n).map((callee) => `call void @${callee}()\n`).join("");
  return Array.from({ length: count }, (_, n) => `define void @f${n}() {\n${calls(n)}ret void\n}\n`).join("") +
    "declare void @outside()";
}

pageTest("reasons", PARSER, [], async (page) => {
  await find(page, "load nounwind", "load");
  assert.deepEqual(await texts(page, "#fact"), ["not nounwind"]);
  assert.match(await page.textContent("#reasons"), /calls parse_value.*parser\.cpp:31/);
  assert.match((await texts(page, "#chain li")).at(-1), /__cxa_throw.*\(declaration\)/);
  assert.match(await page.textContent("#ir .current"), /call .*@_Z11parse_value/);

  await page.locator("#chain .site").last().click();
  assert.match(await page.textContent("#ir .current"), /call void @__cxa_throw/);
  await page.locator(".node", { hasText: "fail" }).click();
  await selects(page, "fail");
  await page.goBack();
  await selects(page, "load");
});

pageTest("search", PARSER, [], async (page) => {
  const found = () => texts(page, "#results .entry span");
  await page.selectOption("#attribute", "nounwind");
  await page.selectOption("#verdict", "holds");
  assert.deepEqual(await found(), ["skip_space"]);
  await page.selectOption("#verdict", "fails");
  await page.fill("#search", "@_Z4fail");
  assert.deepEqual(await found(), ["fail"]);
  await page.fill("#search", "no such thing");
  assert.deepEqual([await found(), await page.textContent("#matches")], [[], "0 facts"]);
});

pageTest("cycles", PARSER, ["--attribute", "nounwind"], async (page) => {
  await find(page, "load", "load");
  const frame = await page.locator(".cycle rect").boundingBox();
  const isInside = async (name) => {
    const { x, y, width, height } = await page.locator(".node", { hasText: name }).boundingBox();
    return x >= frame.x && y >= frame.y && x + width <= frame.x + frame.width && y + height <= frame.y + frame.height;
  };
  assert.deepEqual(await Promise.all(["parse_value", "parse_list", "load", "fail"].map(isInside)), [true, true, false, false]);
  assert.deepEqual(await texts(page, ".cycle text"), ["cycle of 2"]);
});

pageTest("expansion", callGraph(30, (n) => [n < 29 ? `f${n + 1}` : "outside"]), ["--calls"], async (page) => {
  await find(page, "f10", "f10");
  await find(page, "f20", "f20");
  assert.equal((await drawn(page)).length, 11);
  await page.click(".more.from");
  assert.ok((await drawn(page)).includes("f19") && !(await drawn(page)).includes("f18"));
  await page.click("#expand");
  assert.ok((await drawn(page)).includes("f18"));
  await page.click("#centre");
  assert.equal((await drawn(page)).length, 11);

  const before = await page.getAttribute("#scene", "transform");
  await page.locator("#canvas").dragTo(page.locator("#canvas"), { sourcePosition: { x: 5, y: 5 } });
  assert.notEqual(await page.getAttribute("#scene", "transform"), before);
});

const tangle = (n) => ["outside", ...[2, 3, 7, 31].map((step) => `f${Math.floor(n / step)}`).filter(() => n > 0)];

pageTest("size", callGraph(3000, tangle), ["--calls"], async (page) => {
  assert.equal(await page.textContent("#matches"), "3,001 functions");
  await find(page, "f2999", "f2999");
  while (await page.isEnabled("#expand")) await page.click("#expand");
  await find(page, "outside", "outside");
  // What the page holds depends on what is shown, and not on the size of the graph.
  assert.ok((await page.locator("body *").count()) < 5000);
});

const HOSTILE = ["</script><script>alert(1)</script>", "<!--<script>", '"><img src=x onerror=alert(1)>', "'\\&amp;\u2028${x}é"];
const quoted = (name) => `"${[...Buffer.from(name)].map((byte) => `\\${byte.toString(16).padStart(2, "0")}`).join("")}"`;
const hostileModule = HOSTILE.map((name, index) =>
  `define void @${quoted(name)}(ptr %${quoted(name)}) { call void @${quoted(HOSTILE[(index + 1) % HOSTILE.length])}(ptr null) ret void }`);

pageTest("names", hostileModule.join("\n"), [], async (page) => {
  await page.selectOption("#attribute", "nounwind");
  assert.deepEqual(await texts(page, "#results .entry span"), HOSTILE);
  for (const [index, name] of HOSTILE.entries()) {
    await page.locator("#results .entry").nth(index).click();
    await page.waitForFunction((name) => document.querySelector("h1").textContent === name, name);
    assert.ok((await texts(page, ".node title")).some((title) => title.startsWith(name)));
  }
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 3]);
});

pageTest("empty", "", [], async (page) => {
  assert.equal(await page.textContent("#details"), "The graph is empty.");
});
