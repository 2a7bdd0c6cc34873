"""The browser client, as `npm pack` ships it, on a page of another origin than cartd's."""

import json

from harness import unique, wait_until
from harness.client_page import Tab
from harness.process import ROOT, output_of

TYPESCRIPT = """
import { CartError, createCart, type CartClient, type Line, type Snapshot } from "cartd-client";

declare function useSyncExternalStore<T>(on: (changed: () => void) => () => void, get: () => T): T;

const cart: CartClient = createCart({ url: "https://cart.example", renewToken: async () => "jwt" });
const snapshot: Snapshot = useSyncExternalStore(cart.subscribe, cart.getSnapshot);
const lines: Line[] = (await cart.add({ sku: "mug", attributes: { size: "L" } })).items;
const total: number = (await cart.checkout({ ids: [lines[0].id] })).totals.total;
const code: string = snapshot.error instanceof CartError ? snapshot.error.code : "";
const { items } = await cart.update("id", { quantity_delta: 1 });
const left: number | undefined = items[0].available_quantity;
const lost: string[] = snapshot.dropped.flatMap(({ items }) => items.map(({ title }) => title));
const owner: string | undefined = (await cart.guestSession())?.owner;
// @ts-expect-error
cart.add({ quantity: total });
// @ts-expect-error
cart.login("jwt", { strategy: code });
"""


def test_the_package_type_checks_in_a_strict_project(project):
    shipped = {path.name for path in (project / "node_modules/cartd-client").iterdir()}
    assert shipped == {"README.md", "cart.d.ts", "cart.js", "package.json"}
    options = {
        "strict": True,
        "noEmit": True,
        "module": "nodenext",
        "target": "es2022",
        "types": [],
    }
    (project / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    (project / "shop.mts").write_text(TYPESCRIPT)
    output_of(ROOT / "node_modules/.bin/tsc", cwd=project)


def test_only_a_named_origin_can_call_cartd(tab, origin, node):
    assert tab.value("Object.keys(await import(arguments[0]))", f"{node.url}/cart.js") == [
        "CartError",
        "createCart",
    ]
    stranger = Tab(tab.browser, origin.replace("127.0.0.1", "localhost"), node).load(retryFor=0)
    assert stranger.value("outcome(cart.refresh())") == "network"
    assert all("CORS" in error for error in tab.browser.take_errors())


def test_guests_and_shoppers_have_the_same_calls(anyone):
    cart = anyone.run("""
        cart.add([{ sku: "mug", attributes: { size: "S" } }, { sku: "pen" }, { sku: "jug" }]);
        const [jug, pen, mug] = cart.getSnapshot().cart.items.map((line) => line.id);
        cart.add({ sku: "mug", quantity: 2, attributes: { size: "L" } });
        cart.update(mug, { attributes: { size: "L" } });
        cart.select(false, [pen]);
        cart.setCodes(["NONE"]);
        return cart.remove(jug)""")
    shown = [(line["sku"], line["quantity"], line["selected"]) for line in cart["items"]]
    assert shown == [("mug", 3, True), ("pen", 1, False)]
    assert (cart["totals"]["total"], cart["codes"]) == (3000, ["NONE"])
    assert anyone.value("(await cart.clear()).items") == []


def test_writes_show_at_once_and_go_out_one_at_a_time(anyone):
    shown = anyone.run("""
        calls.length = 0;
        fault("/v1", "wait");
        cart.add({ sku: "mug" }, { title: "A mug", unit_price: 900 });
        for (let n = 2; n <= 10; n++) window.last = cart.update(firstId(), { quantity: n });
        const { pending, cart: { items, totals } } = cart.getSnapshot();
        return [pending, items[0].title, totals.total]""")
    assert shown == [10, "A mug", 9000]
    assert anyone.value("calls.length") == 1
    assert anyone.run("openGate(); return (await last).totals.total") == 10_000
    bodies = map(json.loads, anyone.value("calls.map((call) => call.body)"))
    assert [body.get("items", [body])[0].get("quantity", 1) for body in bodies] == [*range(1, 11)]


def test_a_refused_write_is_rolled_back_and_those_around_it_stay(anyone):
    result = anyone.run("""
        const writes = [
          { sku: "jug" }, { sku: "jug", quantity: 5 }, { sku: "pen" },
        ].map((item) => outcome(cart.add(item)));
        return [lines(), await Promise.all(writes), lines(), cart.getSnapshot().error.code]""")
    assert result == [
        [["pen", 1], ["jug", 6]],
        ["ok", "insufficient_stock", "ok"],
        [["pen", 1], ["jug", 1]],
        "insufficient_stock",
    ]
    for item in [
        {"sku": "nonesuch"},
        {"sku": "mug", "quantity": -1},
        {"sku": "mug", "quantity": 10**9},
    ]:
        assert anyone.value("outcome(cart.add(arguments[0]))", item) != "ok"
    assert anyone.run("await cart.refresh(); return lines()") == [["pen", 1], ["jug", 1]]


def test_a_write_is_retried_under_one_key(tab, cart):
    tab.login(cart)
    keys = tab.run("""
        for (const kind of ["lose", "proxy"]) fault("/items", kind);
        cart.add({ sku: "mug" });
        await cart.add({ sku: "mug" });
        return callsTo("/items").map((call) => call["Idempotency-Key"])""")
    assert keys[0] == keys[1] == keys[2] != keys[3]
    assert cart.lines() == [("mug", 2)]


def test_a_write_that_is_given_up_is_looked_up(tab, cart):
    tab.load(retryFor=0).login(cart)
    assert (
        tab.run("fault('/items', 'lose'); return outcome(cart.add({sku: 'mug'}))")
        == "outcome_unknown"
    )
    tab.expect("lines()", [["mug", 1]])


def test_a_guest_keeps_an_edit_that_cartd_could_not_price(tab):
    tab.load(retryFor=0).run("fault('/quote', 'offline'); await cart.add({sku: 'mug'})")
    assert tab.value("cart.getSnapshot().error.code") == "network"
    assert tab.load().value("(await cart.refresh()).totals.total") == 1000


def test_a_full_queue_refuses_writes_but_not_a_later_refresh(tab, cart):
    tab.login(cart)
    result = tab.run("""
        const send = fetch, answer = JSON.stringify(cart.getSnapshot().cart);
        window.fetch = async (address, init) =>
          init.method === "GET" ? send(address, init) : new Response(answer);
        for (let n = 0; n < 1000; n++) cart.clear();
        return Promise.all([outcome(cart.clear()), outcome(cart.refresh())])""")
    assert result == ["too_many_pending", "ok"]


def test_a_snapshot_is_replaced_only_with_notice_and_never_changed(anyone):
    checks = anyone.run("""
        const { subscribe, getSnapshot, add } = cart;
        const seen = [];
        const stop = subscribe(() => seen.push([getSnapshot(), JSON.stringify(getSnapshot())]));
        await add({ sku: "mug" });
        await add({ sku: "mug" });
        const stable = getSnapshot() === getSnapshot() && getSnapshot() === seen.at(-1)[0];
        stop();
        const heard = seen.length;
        await cart.clear();
        const unchanged = seen.every(([old, text]) => JSON.stringify(old) === text);
        return [stable, unchanged, heard === seen.length]""")
    assert checks == [True] * 3


def test_a_subscriber_follows_the_server_until_it_leaves(tab, node, api, cart):
    sku = api.new_product(500, unique("cup"))
    tab.login(cart)
    tab.run("fault('/events', 'offline'); window.leave = cart.subscribe(() => {})")
    tab.expect("callsTo('/events').map((call) => call.status)", [None, 200])
    cart.add(sku).ok()
    tab.expect("cart.getSnapshot().cart.totals.total", 500)
    api.patch(f"/v1/products/{sku}", {"prices": {"USD": 400}}).ok()
    tab.expect("cart.getSnapshot().cart.totals.total", 400)
    tab.run("leave()")
    wait_until(lambda: node.status()["streams"] == 0, "the stream to close")


def test_shares_and_checkouts_wait_for_the_writes_before_them(tab, cart):
    assert tab.value("outcome(cart.share())") == "sign_in_required"
    tab.login(cart)
    result = tab.run("""
        cart.add([{ sku: "mug" }, { sku: "pen", quantity: 2 }]);
        const ids = [firstId()];
        const [checkout, { token }] = await Promise.all([cart.checkout({ ids }), cart.share()]);
        const guest = make();
        const imported = await guest.importShare(token);
        await cart.revokeShare(token);
        return [checkout.totals.total, (await cart.cancelCheckout(checkout.id)).state,
                imported.totals.total, await outcome(guest.readShare(token))]""")
    assert result == [500, "cancelled", 1500, "not_found"]
