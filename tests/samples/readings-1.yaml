format_version: 1
readings:
- id: C1
  claim: Inside `shop/cart.py` you will come across `total`.
  accepted: true
  checks:
  - subject: shop/cart.py
    relation: defines
    value: total
- id: C2
  claim: The cart gets by without `json`, as it always has.
  accepted: false
  checks:
  - {subject: shop/cart.py, relation: imports, value: json, negated: true, past: true}
- id: C3
  claim: The cart feels quick.
  accepted: false
  checks: []
  note: the model says that it cannot be checked
