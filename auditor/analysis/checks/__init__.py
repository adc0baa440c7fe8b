"""What one file says about one value. Each relation has a module; `registry` names them."""
