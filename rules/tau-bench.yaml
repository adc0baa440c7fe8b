version: 2
description: Agent tasks in tau2-bench's layout. Gold actions are checked against the database, and none is run.

layout:
  description: agent tasks in tau2-bench's layout
  when: '"user_scenario" in columns && "evaluation_criteria" in columns'
  fields:
    question: >-
      type(row.user_scenario.instructions) == map
      ? row.user_scenario.instructions.reason_for_call : row.user_scenario.instructions
    answer: row.evaluation_criteria.actions

dataset:
  kind: rows
  noun: task

data:
  db: db.*

rules:
  unknown-id:
    description: Each id in a gold action is in the database, unless the task sets it up or an action makes it.
    when: &has-actions type(row.evaluation_criteria) == map && type(row.evaluation_criteria.?actions.orValue(0)) == list
    each: >-
      cel.bind(actions, row.evaluation_criteria.actions,
      cel.bind(state, type(row.?initial_state.orValue(0)) == map ? row.initial_state : {},
      cel.bind(first, type(state.?initialization_actions.orValue(0)) != list ? [] :
        state.initialization_actions.map(own, {"name": own.func_name, "arguments": own.arguments}),
      cel.bind(looks_up, "^(get|find|list|search|check|look|read|view)",
      cel.bind(makes, "^(create|book|add|open|new|make|place|register|schedule|submit)_",
      lists.range(size(actions)).filter(at, actions[at].?requestor.orValue("") != "user").map(at,
        missing_ids("db", actions[at].arguments)
          .map(id, {"parameter": id.split(" ", 2)[0], "id": id.split(" ", 2)[1], "kind": id.split("_")[0],
                    "at": at, "name": actions[at].name, "looks_up": actions[at].name.matches(looks_up)})
          .filter(own, !mentions(state, own.id)
            && !actions.slice(0, at + 1).exists(other, other.name.matches(makes + own.kind + "$"))
            && !(first + actions.slice(0, at)).exists(other, !other.name.matches(looks_up)
              && other.name.contains(own.kind) && !(own.parameter in other.arguments)))
      ).flatten())))))
    # A user may give a wrong id on purpose. To look one up changes nothing, so that task can still be passed.
    assert:
      - that: it.looks_up || mentions(row.?user_scenario.orValue(""), it.id)
        message: &no-such-id "action {it.at}, {it.name}: the database has no {it.parameter} {it.id}"
      - that: >-
          it.looks_up == mentions(row.?user_scenario.orValue(""), it.id)
          && !(it.looks_up && has_id("db", [], it.id))
        message: *no-such-id
        severity: warning
    field: evaluation_criteria
    tests:
      there:
        data: &shop
          db:
            users:
              ana: {payment_methods: {card: {source: credit_card}, paypal: {source: paypal}}}
              bo: {payment_methods: {bos: {source: paypal}}}
            products:
              lamp: {variants: {red: {available: true}, blue: {available: true}, green: {available: false}}}
              mug: {variants: {tall: {available: true}}}
            orders:
              "#1":
                user_id: ana
                status: delivered
                items: [{item_id: red, product_id: lamp}]
                payment_history: [{payment_method_id: card}]
        row: {evaluation_criteria: {actions: [{name: get_order_details, arguments: {order_id: "#1"}}]}}
        expect: pass
      an-item-for-a-product:
        data: *shop
        row:
          user_scenario: {instructions: Ask about lamps.}
          evaluation_criteria: {actions: [{name: get_product_details, arguments: {product_id: red}}]}
        expect: fail
        message: the database has no product_id red
      wrong-on-purpose:
        data: *shop
        row:
          user_scenario: {instructions: Say that your order is 77.}
          evaluation_criteria: {actions: [{name: get_order_details, arguments: {order_id: "#77"}}]}
        expect: pass
      made-by-an-earlier-action:
        data: *shop
        row:
          evaluation_criteria:
            actions: [{name: create_order, arguments: {}}, {name: cancel_order, arguments: {order_id: "#2"}}]
        expect: pass

  ids-of-an-order:
    description: The items and the payment method of an action belong to its order.
    reported_as: unknown-id
    when: *has-actions
    each: &on-orders >-
      cel.bind(actions, row.evaluation_criteria.actions, lists.range(size(actions))
        .filter(at, actions[at].name.matches("^(cancel_pending|(exchange|return)_delivered|modify_pending)_order"))
        .map(at, {"at": at, "name": actions[at].name, "given": actions[at].arguments,
                  "earlier": actions.slice(0, at).filter(other,
                    other.arguments.?order_id.orValue("") == actions[at].arguments.order_id).map(other, other.name)})
        .filter(action, has_id("db", "orders", action.given.order_id)))
    assert:
      - that: >-
          it.given.?item_ids.orValue([]).all(id, size(it.given.item_ids.filter(other, other == id))
            <= size(db.orders[it.given.order_id].items.filter(own, own.item_id == id)))
        message: >-
          action {it.at}, {it.name}: the order {it.given.order_id} holds
          {db.orders[it.given.order_id].items.map(own, own.item_id)}, not {it.given.item_ids}
      - that: >-
          !has(it.given.new_item_ids) || size(it.given.new_item_ids) != size(it.given.item_ids)
          || lists.range(size(it.given.item_ids)).all(at, db.orders[it.given.order_id].items.all(own,
            own.item_id != it.given.item_ids[at] || it.given.new_item_ids[at] in db.products[own.product_id].variants))
        message: >-
          action {it.at}, {it.name}: {it.given.new_item_ids} are not each of the same product as {it.given.item_ids}
      - that: >-
          !has(it.given.payment_method_id)
          || it.given.payment_method_id in db.users[db.orders[it.given.order_id].user_id].payment_methods
        message: >-
          action {it.at}, {it.name}: {db.orders[it.given.order_id].user_id}, who placed {it.given.order_id},
          has no payment method {it.given.payment_method_id}
    field: evaluation_criteria
    tests:
      together:
        data: *shop
        row: &exchange
          evaluation_criteria:
            actions:
              - name: exchange_delivered_order_items
                arguments: {order_id: "#1", item_ids: [red], new_item_ids: [blue], payment_method_id: card}
        expect: pass
      another-product:
        data: *shop
        row:
          evaluation_criteria:
            actions:
              - name: exchange_delivered_order_items
                arguments: {order_id: "#1", item_ids: [red], new_item_ids: [tall]}
        expect: fail
      another-users-payment:
        data: *shop
        row:
          evaluation_criteria:
            actions: [{name: return_delivered_order_items, arguments: {order_id: "#1", payment_method_id: bos}}]
        expect: fail

  ids-of-a-reservation:
    description: A booking is paid with its own user's payment methods, and its flights fly on their dates.
    reported_as: unknown-id
    when: *has-actions
    each: row.evaluation_criteria.actions.filter(action, action.name.matches("^(book|update)_reservation"))
    assert:
      - that: >-
          !has(db.flights) || it.arguments.?flights.orValue([]).all(flight,
            !(flight.flight_number in db.flights) || flight.date in db.flights[flight.flight_number].dates)
        message: "{it.name}: one of {it.arguments.flights.map(own, own.flight_number + ' on ' + own.date)} does not fly"
      - that: >-
          !has(db.flights) || cel.bind(user, has(it.arguments.user_id) ? it.arguments.user_id
            : db.reservations[?it.arguments.reservation_id].user_id.orValue(""),
            !(user in db.users) || ([it.arguments] + it.arguments.?payment_methods.orValue([])).all(paid,
              !has(paid.payment_id) || paid.payment_id in db.users[user].payment_methods))
        message: >-
          {it.name}: the traveller lacks one of the payment methods
          {it.arguments.?payment_methods.orValue([it.arguments]).map(paid, paid.payment_id)}
    field: evaluation_criteria
    tests:
      together:
        data: &airline
          db:
            users: {ana: {payment_methods: {card: {}}}}
            reservations: {R1: {user_id: ana}}
            flights: {F1: {dates: {"2024-05-01": {}}}}
        row:
          evaluation_criteria:
            actions:
              - name: update_reservation_flights
                arguments: {reservation_id: R1, payment_id: card, flights: [{flight_number: F1, date: "2024-05-01"}]}
        expect: pass
      another-users-payment:
        data: *airline
        row:
          evaluation_criteria:
            actions: [{name: update_reservation_baggages, arguments: {reservation_id: R1, payment_id: other}}]
        expect: fail

  impossible-action:
    description: The order is in the state that the action needs, and the shop would carry the action out.
    when: *has-actions
    each: *on-orders
    assert:
      - that: >-
          db.orders[it.given.order_id].status.startsWith(it.name.contains("_delivered_") ? "delivered" : "pending")
        message: "action {it.at}, {it.name}: the order {it.given.order_id} is {db.orders[it.given.order_id].status}"
      - that: >-
          !it.earlier.exists(name, it.name.contains("_delivered_") ? name.contains("_delivered_")
            : name.startsWith("cancel") || name.endsWith("pending_order_items") && !it.name.matches("address|payment"))
        message: "action {it.at}, {it.name}: it cannot follow {it.earlier.filter(name, !name.startsWith('get_')).join(' and ')} on the order {it.given.order_id}"
      - that: '!has(it.given.new_item_ids) || size(it.given.new_item_ids) == size(it.given.item_ids)'
        message: "action {it.at}, {it.name}: {it.given.item_ids} and {it.given.new_item_ids} differ in number"
      - that: >-
          it.given.?new_item_ids.orValue([]).all(id, db.orders[it.given.order_id].items.all(own,
            db.products[own.product_id].variants[?id].available.orValue(true)))
        message: "action {it.at}, {it.name}: one of {it.given.new_item_ids} is not available"
      - that: >-
          !it.name.startsWith("return") || cel.bind(order, db.orders[it.given.order_id],
            it.given.payment_method_id == order.payment_history[0].payment_method_id
            || db.users[order.user_id].payment_methods[?it.given.payment_method_id].source.orValue("gift_card")
              == "gift_card")
        message: >-
          action {it.at}, {it.name}: a refund goes to a gift card or to
          {db.orders[it.given.order_id].payment_history[0].payment_method_id}, not to {it.given.payment_method_id}
      - that: >-
          !it.name.startsWith("modify") || !has(it.given.new_item_ids) || lists.range(size(it.given.new_item_ids))
            .all(at, it.given.item_ids[?at].orValue("") != it.given.new_item_ids[at])
        message: "action {it.at}, {it.name}: one of {it.given.item_ids} is replaced by itself"
      - that: >-
          !it.name.startsWith("exchange") || lists.range(size(it.given.new_item_ids))
            .all(at, it.given.item_ids[?at].orValue("") != it.given.new_item_ids[at])
        message: "action {it.at}, {it.name}: one of {it.given.item_ids} is exchanged for itself"
        severity: warning
    field: evaluation_criteria
    tests:
      possible:
        data: *shop
        row: *exchange
        expect: pass
      not-pending:
        data: *shop
        row: {evaluation_criteria: {actions: [{name: cancel_pending_order, arguments: {order_id: "#1"}}]}}
        expect: fail
        message: "the order #1 is delivered"
      refund-to-another-method:
        data: *shop
        row:
          evaluation_criteria:
            actions: [{name: return_delivered_order_items, arguments: {order_id: "#1", payment_method_id: paypal}}]
        expect: fail
