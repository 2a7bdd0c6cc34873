"""The browser client signs in and out: the merge, and tokens that expire."""

import json
import time

import pytest

from harness import wait_until
from harness.credentials import shopper_token


def test_login_merges_the_lines_and_codes_and_says_what_did_not_fit(tab, cart):
    cart.add("jug").ok()
    tab.run("cart.add([{sku: 'jug', quantity: 2}, {sku: 'mug'}]); await cart.setCodes(['A'])")
    merged = tab.load().login(cart)
    assert ("insufficient_stock", "jug") in [
        (each["code"], each.get("sku")) for each in merged["notices"]
    ]
    assert tab.value("localStorage.length") == 0
    assert tab.load().login(cart)["codes"] == ["A"]
    assert sorted(cart.lines()) == [("jug", 2), ("mug", 1)]


def test_a_merge_whose_answer_is_lost_counts_once(tab, cart):
    tab.run("await cart.add({sku: 'mug', quantity: 2}); fault('/merge', 'lose')")
    tab.login(cart)
    assert tab.value("callsTo('/merge').map((call) => call.status)") == [200, 200]
    assert cart.lines() == [("mug", 2)]


@pytest.mark.parametrize("kind", ["hang", "wait"], ids=["applied", "never-arrived"])
def test_a_reload_amid_the_merge_loses_and_doubles_nothing(tab, cart, kind):
    tab.run("await cart.add({sku: 'mug', quantity: 2}); fault('/merge', arguments[0])", kind)
    tab.begin_login(cart)
    tab.expect("callsTo('/merge').map((call) => call.status)", [200 if kind == "hang" else None])

    assert tab.load().value("lines()") == [["mug", 2]]
    tab.run("await cart.add([{sku: 'mug'}, {sku: 'pen'}])")
    tab.login(cart)
    assert sorted(cart.lines()) == [("mug", 3), ("pen", 1)]
    assert tab.value("localStorage.length") == 0


def test_two_tabs_that_log_in_together_merge_once(tab, cart):
    tab.run("await cart.add({sku: 'mug', quantity: 2})")
    tabs = [tab, tab.another()]
    for each in tabs:
        each.run("fault('/merge', 'wait')")
        each.begin_login(cart)
        each.expect("callsTo('/merge').length", 1)
    for each in tabs:
        each.run("openGate()")
    for each in tabs:
        assert each.value("[await login, lines()]") == ["ok", [["mug", 2]]]
    assert cart.lines() == [("mug", 2)]
    tab.expect("localStorage.length", 0)


def test_the_guests_lines_stay_on_show_until_they_are_merged(tab, node, cart):
    tab.run("""
        await cart.add({ sku: "mug" });
        window.counts = new Set();
        cart.subscribe(() => counts.add(lines().length));
        fault("/merge", "wait")""")
    tab.begin_login(cart)
    tab.expect("callsTo('/events').map((call) => call.status)", [200])
    assert tab.run("openGate(); await login; return [...counts]") == [1]


def test_what_a_guest_removes_after_a_refused_login_is_not_merged(tab, cart):
    result = tab.run(
        """
        await cart.add([{ sku: "pen" }, { sku: "mug" }]);
        const refusal = await outcome(cart.login(arguments[0]));
        cart.logout();
        await cart.remove(firstId());
        return refusal""",
        shopper_token(cart.owner, exp=1),
    )
    assert result == "unauthorized"
    tab.login(cart)
    assert cart.lines() == [("pen", 1)]


def test_an_expired_token_is_renewed_once_for_the_stream_and_the_writes(tab, cart):
    tab.run(
        """
        const [short, long] = arguments;
        window.renewals = 0;
        window.cart = make({ renewToken: async () => (window.renewals++, long) });
        cart.subscribe(() => {});
        await cart.login(short)""",
        shopper_token(cart.owner, exp=int(time.time()) + 2),
        shopper_token(cart.owner),
    )
    tab.expect("renewals", 1)
    cart.add("mug").ok()
    tab.expect("lines()", [["mug", 1]])
    assert tab.run("await cart.add({sku: 'mug'}); return [lines(), renewals]") == [[["mug", 2]], 1]


@pytest.mark.parametrize(
    ("renew", "result"),
    [
        ("() => own", "ok"),
        ("() => others", "unauthorized"),
        ("() => expired", "unauthorized"),
        ("() => Promise.reject(new Error())", "unauthorized"),
        ("undefined", "unauthorized"),
    ],
)
def test_a_write_goes_on_only_with_a_good_token_of_the_same_shopper(tab, api, cart, renew, result):
    other = api.cart()
    seen = tab.run(
        f"""
        const [expired, own, others] = arguments;
        window.cart = make({{ renewToken: {renew} }});
        cart.login(expired);
        return [await outcome(cart.add({{ sku: "mug" }})), lines().length]""",
        shopper_token(cart.owner, exp=1),
        shopper_token(cart.owner),
        shopper_token(other.owner),
    )
    assert seen == [result, int(result == "ok")]
    assert (len(cart.lines()), other.lines()) == (int(result == "ok"), [])


def test_logout_leaves_nothing_of_the_account(tab, node, cart):
    cart.add("jug").ok()
    tab.run("cart.subscribe(() => {})")
    tab.login(cart)
    tab.expect("callsTo('/events').map((call) => call.status)", [200])
    dropped, snapshot = tab.run("""
        fault("/items", "wait");
        const writes = [cart.add({ sku: "mug" }), cart.add({ sku: "pen" })].map(outcome);
        await Promise.resolve();
        cart.logout();
        calls.length = 0;
        openGate();
        return [await Promise.all(writes), await cart.refresh().then(cart.getSnapshot)]""")
    assert dropped == ["signed_out"] * 2
    assert (snapshot["signedIn"], snapshot["pending"], snapshot["error"]) == (False, 0, None)
    assert (snapshot["cart"]["owner"], snapshot["cart"]["items"]) == (None, [])
    assert tab.value("[sessionStorage.length, document.cookie]") == [0, ""]
    # Only the two edits wait, with no token and none of the account's lines.
    waiting = [json.loads(text) for text in tab.value("Object.values(localStorage)")]
    assert sorted(each["edit"]["items"][0]["sku"] for each in waiting) == ["mug", "pen"]
    assert not any(part in json.dumps(waiting) for part in ["jug", "eyJ"])
    assert tab.value("calls.filter((call) => call.Authorization)") == []
    wait_until(lambda: node.status()["streams"] == 0, "the stream to close")
    assert cart.lines() == [("jug", 1)]
