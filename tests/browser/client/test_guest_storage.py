"""A guest's lines in the browser's storage, which may be shared, blocked, full or damaged."""

import json

import pytest

STORED = "cartd:main"


def test_tabs_share_a_guests_lines(tab):
    other = tab.another()
    for each in tab, other:
        each.run("cart.subscribe(() => {})")
    tab.run("await cart.add({sku: 'mug'})")
    other.expect("cart.getSnapshot().cart.totals.total", 1000)
    other.run("await cart.add({sku: 'pen'})")
    tab.expect("[lines(), cart.getSnapshot().cart.totals.total]", [[["pen", 1], ["mug", 1]], 1250])
    other.run("localStorage.clear()")
    tab.expect("lines()", [])


@pytest.mark.parametrize(
    "before",
    [
        """Object.defineProperty(window, "localStorage", {
             get() { throw new DOMException("blocked", "SecurityError"); } })""",
        """for (let size = 1 << 22, n = 0; size > 0; )
             try { localStorage.setItem(n++, "x".repeat(size)); } catch { size >>= 1; }""",
    ],
    ids=["blocked", "full"],
)
def test_without_storage_the_lines_live_in_memory(tab, cart, before):
    tab.load(before).run("cart.add({sku: 'mug'}); await cart.add({sku: 'mug'})")
    assert tab.value("lines()") == [["mug", 2]]
    tab.login(cart)
    assert cart.lines() == [("mug", 2)]
    assert tab.run("cart.logout(); return lines()") == []
    if "setItem" in before:
        # Firefox frees the room late, and the next test needs it.
        tab.run("localStorage.clear()")
        tab.expect("outcome((async () => localStorage.setItem('x', 'x'.repeat(1e5)))())", "ok")


def stored_line(sku, **fields):
    return {"sku": sku, "quantity": 1, "attributes": {}, "selected": True, "saved": False} | fields


def test_a_damaged_value_keeps_its_whole_lines_and_breaks_nothing(tab, api):
    broken = [
        None,
        7,
        {},
        stored_line(".."),
        stored_line("jug", quantity=1.5),
        stored_line("jug", attributes={"a": 1}),
    ]
    times = ["soon", "+200000-01-01T00:00:00Z", "9999-01-01T00:00:00Z", {"toString": 1}]
    cases = [
        (text, [])
        for text in ["", "{", "null", "[]", '"a"', '{"items": 1, "codes": {}, "merging": 2}']
    ]
    for added_at in times:
        items = [*broken, stored_line("pen", added_at=added_at, unit_price=1)]
        cases.append(
            (json.dumps({"key": "not a key\n", "items": items, "codes": [1, ""]}), [("pen", 1)])
        )
    for text, kept in cases:
        cart = api.cart()
        tab.run("localStorage.setItem(...arguments); window.cart = make()", STORED, text)
        tab.run("await cart.refresh(); await cart.add({sku: 'mug'})")
        tab.login(cart)
        assert sorted(cart.lines()) == [("mug", 1), *kept], text


def test_a_guest_can_remove_stored_lines_that_cartd_will_not_price(tab, cart):
    cart.add("jug").ok()
    items = [
        stored_line(sku, attributes={str(n): "x" for n in range(100)}) for sku in ["mug", "pen"]
    ]
    tab.run("localStorage.setItem(...arguments)", STORED, json.dumps({"items": items}))
    tab.begin_login(cart)
    refusal, shown = tab.value("[await login, lines()]")
    assert refusal != "ok"
    assert shown == [["jug", 1]]
    assert tab.run("cart.logout(); await cart.remove(firstId()); return lines()") == [["pen", 1]]
