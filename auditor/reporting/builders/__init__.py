"""One module for each result, with the name of the result's own. `common` holds what several of them show."""
