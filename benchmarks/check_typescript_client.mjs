// Use the server through the TypeScript SDK's client, which shares no code with it.
//
//     npm install --prefix FOLDER @modelcontextprotocol/sdk
//     node benchmarks/check_typescript_client.mjs FOLDER routedesk-mcp
//
// The client itself checks every message, and each tool's result against its output schema.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [folder, command, ...args] = process.argv.slice(2);
const sdk = (path) => createRequire(resolve(folder, "index.js"))(`@modelcontextprotocol/sdk/${path}.js`);
const { Client } = sdk("client/index");
const { StdioClientTransport } = sdk("client/stdio");
const { ResourceUpdatedNotificationSchema } = sdk("types");

const date = "2026-08-30";
const home = mkdtempSync(join(tmpdir(), "routedesk-"));
const env = { ROUTE_DB: join(home, "routedesk.db"), ROUTE_SEMANTIC: "off" };
const client = new Client({ name: "TypeScript check", version: "1" });
const used = new Set();

async function call(name, given, options) {
  const result = await client.callTool({ name, arguments: given }, undefined, options);
  assert(!result.isError, result.content[0].text);
  used.add(name);
  return result.structuredContent;
}

async function runADay() {
  const uri = `data://plans/${date}`;
  const told = new Promise((done) => client.setNotificationHandler(ResourceUpdatedNotificationSchema, done));
  await client.subscribeResource({ uri });
  const progress = [];
  const plan = await call("plan_routes", { date }, { onprogress: (news) => progress.push(news) });
  assert(plan.totals.assigned > 50 && progress.length > 0);
  assert.equal((await told).params.uri, uri);

  const new_delivery = { id: "URGENT", lat: 14.6, lon: -90.51, weight_kg: 2 };
  const [{ route_id, position }] = (await call("evaluate_insertion", { date, new_delivery })).options;
  await call("commit_insertion", { new_delivery, route_id, position });
  const route = await call("get_route_detail", { route_id });
  assert.equal(route.stops[position - 1].delivery_id, "URGENT");
  assert.match((await call("export_route_sheet", { route_id, format: "md" })).content, /URGENT/);

  const broken = await call("mark_vehicle_out_of_service", { vehicle_id: route.vehicle_id, date });
  await call("reassign_deliveries", { delivery_ids: broken.orphaned_deliveries[date], date });
  assert((await call("query_data", { metric: "km", time_range: date })).value > 0);
  await call("generate_report", { report_type: "daily", date });
  assert((await call("search_delivery_docs", { account: "acme", query: "late deliveries" })).passages.length);
  assert((await client.callTool({ name: "get_plan", arguments: { day: date } })).isError);
  await assert.rejects(client.callTool({ name: "no_such_tool" }), { code: -32602 });
}

async function readEverything() {
  const { resources } = await client.listResources();
  for (const { uri } of resources) assert((await client.readResource({ uri })).contents[0].text);
  const { resourceTemplates } = await client.listResourceTemplates();
  const { completion } = await client.complete({
    ref: { type: "ref/resource", uri: "delivery://{account}/{filename}" },
    argument: { name: "account", value: "ac" },
  });
  assert.deepEqual(completion.values, ["acme"]);

  const values = { account: "acme", metric: "km", period: "week", order: "5 kg", vehicle_id: "V1", date };
  const { prompts } = await client.listPrompts();
  for (const { name, arguments: wanted } of prompts) {
    const given = Object.fromEntries(wanted.map((argument) => [argument.name, values[argument.name]]));
    assert((await client.getPrompt({ name, arguments: given })).messages[0].content.text);
  }
  return `${resources.length} resources read, ${resourceTemplates.length} templates, ${prompts.length} prompts`;
}

try {
  await client.connect(new StdioClientTransport({ command, args, env }));
  await client.ping();
  const { tools } = await client.listTools();
  await runADay();
  console.log(`${tools.length} tools listed, ${used.size} called, ${await readEverything()}`);
} finally {
  await client.close();
  rmSync(home, { recursive: true });
}
