"""Les refus du BigQuery local, avec le code HTTP et la raison qu'attend le client de Google."""


class ErreurRequete(Exception):
    """Toujours un code 4xx : sur un 5xx, le client réessaierait pendant dix minutes."""

    def __init__(self, message: str, raison: str = "invalidQuery", code: int = 400) -> None:
        super().__init__(message)
        self.raison = raison
        self.code = code


class LimiteDuSimulateur(ErreurRequete):
    """Le refus vient de nous : il ne dit pas que la requête est fausse."""


def non_pris_en_charge(quoi: str, remede: str = "") -> LimiteDuSimulateur:
    """BigQuery accepte peut-être cela, mais nous ne saurions pas en garantir le résultat."""
    remede = remede or "Écrivez la requête autrement (voir docs/bigquery-local.md)."
    return LimiteDuSimulateur(f"{quoi} : non pris en charge par ce simulateur. {remede}")


def introuvable(message: str) -> ErreurRequete:
    return ErreurRequete(message, "notFound", 404)
