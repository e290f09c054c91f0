"""A request in, a result out: build, run and check, here or on other machines."""
