// The page's side of MCP Apps: JSON-RPC with the host, through postMessage.

const APPS_VERSION = "2026-01-26";

class Host {
  constructor(notifications) {
    Object.assign(this, { notifications, waiting: new Map(), lastId: 0, capabilities: {} });
    addEventListener("message", ({ source, data }) => source === parent && data?.jsonrpc === "2.0" && this.receive(data));
  }

  // Returns the host's context: its theme, and the room that the page has.
  async connect() {
    const answer = await this.request("ui/initialize", {
      appInfo: { name: "routedesk", version: constants.version },
      appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
      protocolVersion: APPS_VERSION,
    });
    this.capabilities = answer.hostCapabilities ?? {};
    this.notify("ui/notifications/initialized", {});
    return answer.hostContext ?? {};
  }

  request(method, params) {
    const id = ++this.lastId;
    this.send({ id, method, params });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  notify(method, params) {
    this.send({ method, params });
  }

  send(message) {
    parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }

  receive({ id, method, params, result, error }) {
    if (!method) {
      const waiter = this.waiting.get(id);
      this.waiting.delete(id);
      error ? waiter?.reject(new Error(error.message)) : waiter?.resolve(result);
    } else if (id === undefined) {
      this.notifications[method]?.(params ?? {});
    } else if (method === "ping" || method === "ui/resource-teardown") {
      this.send({ id, result: {} });
    } else {
      this.send({ id, error: { code: -32601, message: "Method not found" } });
    }
  }
}
