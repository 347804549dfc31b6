from tests.notation.conftest import c, classe_executee, sans_execution  # noqa: F401
