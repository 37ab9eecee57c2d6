"""A small host of MCP Apps in a browser: a sandboxed frame, whose requests go to a real server."""

# What the specification tells a host to allow a page that declares nothing.
POLICY = (
    "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self' data:; connect-src 'none'"
)
SCRIPT = """({ html, context, input, result, reads }) => {
  const frame = document.body.appendChild(document.createElement("iframe"));
  Object.assign(frame, { sandbox: "allow-scripts", srcdoc: html });
  frame.style = "display: block; width: 100%; height: 0; border: 0";
  window.heard = [];
  window.send = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
  addEventListener("message", async ({ data }) => {
    const { id, method, params } = data;
    heard.push(data);
    if (method === "ui/initialize" && params.appInfo.name && params.appCapabilities) {
      const host = { hostInfo: { name: "Mock", version: "1" }, hostContext: context };
      const hostCapabilities = reads ? { serverResources: {} } : {};
      send({ id, result: { protocolVersion: params.protocolVersion, hostCapabilities, ...host } });
    } else if (method === "ui/notifications/initialized") {
      send({ method: "ui/notifications/tool-input", params: { arguments: input } });
      send({ method: "ui/notifications/tool-result", params: result });
    } else if (method === "ui/notifications/size-changed") {
      frame.style.height = `${params.height}px`;
    } else if (method === "ui/request-display-mode") {
      frame.style.height = "100vh";
      send({ id, result: params });
    } else if (method === "resources/read" && reads) {
      send({ id, result: await readResource(params.uri) });
    } else if (method && id !== undefined) {
      send({ id, error: { code: -32601, message: "not offered" } });
    }
  });
}"""


def on_the_wire(result):
    return result.model_dump(mode="json", by_alias=True, exclude_none=True)


class AppsHost:
    """`client` is connected to the server, and `page` is a new page of the browser."""

    def __init__(self, client, page):
        self.client, self.page, self.faults = client, page, []
        page.on("pageerror", lambda error: self.faults.append(error.message))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("request", lambda request: self.faults.append(request.url))
        page.expose_function("readResource", lambda uri: on_the_wire(client.read_resource(uri)))
        self.app = page.frame_locator("iframe")

    def show(self, arguments, *, context=None, reads=True, keeps_meta=True):
        (tool,) = (each for each in self.client.list_tools().tools if each.name == "show_plan")
        result = on_the_wire(self.client.call_tool("show_plan", arguments))
        if not keeps_meta:
            del result["_meta"]
        # A frame made from `srcdoc` inherits its parent's policy.
        self.page.set_content(
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}"><body style="margin: 0">'
        )
        html = self.client.read(tool.meta["ui"]["resourceUri"])
        given = {"html": html, "context": context or {}, "input": arguments, "result": result, "reads": reads}
        self.page.evaluate(SCRIPT, given)
        return self.app

    def send(self, **message):
        self.page.evaluate("(message) => send(message)", message)

    def heard(self):
        return self.page.evaluate("heard")
