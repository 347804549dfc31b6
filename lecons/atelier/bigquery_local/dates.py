"""Les fonctions de date de GoogleSQL, récrites pour DuckDB."""

import re
from collections.abc import Callable
from typing import Any

from sqlglot import exp

from .arbre import Noeud, appel, convertir, genre, plus
from .erreurs import ErreurRequete, non_pris_en_charge

MICROSECONDES = {
    "MICROSECOND": 1,
    "MILLISECOND": 1_000,
    "SECOND": 1_000_000,
    "MINUTE": 60_000_000,
    "HOUR": 3_600_000_000,
    "DAY": 86_400_000_000,
}
UNITES = (*MICROSECONDES, "WEEK", "MONTH", "QUARTER", "YEAR", "ISOYEAR")
# De combien de jours avancer pour que ce premier jour de la semaine tombe un lundi.
AVANCES = ("MONDAY", "SUNDAY", "SATURDAY", "FRIDAY", "THURSDAY", "WEDNESDAY", "TUESDAY")
PARTIES = {"ISOWEEK": "week"} | {
    nom: nom.lower()
    for nom in ("YEAR", "ISOYEAR", "QUARTER", "MONTH", "DAY", "DAYOFYEAR", "HOUR", "MINUTE")
}
FORMATS_SURS = "YymdHIMSpbBaAjUWVGuw%"


def _unite(noeud: Noeud) -> tuple[str, int]:
    """L'unité, et l'avance de sa semaine : celle de BigQuery commence le dimanche."""
    nom = noeud.name.upper()
    if isinstance(noeud, exp.WeekStart | exp.Week) and nom in AVANCES:
        return "WEEK", AVANCES.index(nom)
    if nom == "ISOWEEK":
        return "WEEK", 0
    if nom not in UNITES:
        raise ErreurRequete(f"Unité de temps inconnue : {noeud.sql('bigquery')}.")
    return nom, int(nom == "WEEK")


def _instant(argument: Noeud, fonction: Noeud) -> Noeud:
    """Un littéral comme '2025-01-01' prend le type de la fonction qui le reçoit."""
    if not argument.is_string:
        return argument
    nom = type(fonction).__name__
    if nom.startswith("Timestamp"):
        return convertir(argument, "TIMESTAMPTZ")
    return convertir(argument, "TIMESTAMP" if nom.startswith("Datetime") else "DATE")


def _heure_locale(instant: Noeud, fuseau: Noeud | None) -> Noeud:
    if fuseau is None:
        return appel("bq_utc", instant)
    return appel("timezone", _fuseau(fuseau), convertir(instant, "TIMESTAMPTZ"))


def _fuseau(fuseau: Noeud) -> Noeud:
    if not (fuseau.is_string and re.fullmatch(r"UTC|[A-Za-z]+(/[A-Za-z_-]+)+", fuseau.name)):
        raise non_pris_en_charge("Ce fuseau horaire", "Nommez-le, comme 'Europe/Paris'.")
    return fuseau


def _tronquer(n: Noeud) -> Noeud:
    instant, fuseau = _instant(n.this, n), n.args.get("zone")
    debut = appel("bq_tronquer", _heure_locale(instant, fuseau), *_unite(n.args["unit"]))
    return appel("timezone", fuseau, debut) if fuseau else appel("cast_to_type", debut, instant)


def _decaler(n: Noeud) -> Noeud:
    unite, _ = _unite(n.args["unit"])
    if genre(n.this) == "TIMESTAMP" and unite not in MICROSECONDES:
        raise ErreurRequete(
            f"Un TIMESTAMP ne se décale pas en {unite} : comptez en DAY, ou passez par DATE(…)."
        )
    if genre(n.this) == "DATE" and unite in MICROSECONDES and unite != "DAY":
        raise ErreurRequete(f"Un DATE ne se décale pas en {unite} : passez par DATETIME(…).")
    nombre = appel("bq_exiger", appel("bq_entier_ou_null", n.expression), n.expression, "INT64")
    if type(n).__name__.endswith("Sub"):
        nombre = exp.Neg(this=nombre)
    if unite not in MICROSECONDES or unite == "DAY":
        nombre = convertir(nombre, "INTEGER")
    instant = _instant(n.this, n)
    decale = plus(appel("bq_utc", instant), appel(f"to_{unite.lower()}s", nombre))
    return appel("cast_to_type", decale, instant)


def _ecart(n: Noeud) -> Noeud:
    unite, avance = _unite(n.args["unit"])
    a, b = _instant(n.this, n), _instant(n.expression, n)
    return appel("bq_ecart", a, b, unite, avance, MICROSECONDES.get(unite))


def _extraire(n: Noeud) -> Noeud:
    source, fuseau = n.expression, None
    if isinstance(source, exp.AtTimeZone):
        source, fuseau = source.this, source.args["zone"]
    heure, partie = _heure_locale(_instant(source, n), fuseau), n.this.name.upper()
    if partie == "WEEK" or isinstance(n.this, exp.WeekStart | exp.Week):
        return appel("bq_semaine", heure, _unite(n.this)[1])
    if partie == "DAYOFWEEK":
        return plus(appel("dayofweek", heure), 1)
    if partie == "DATE":
        return convertir(heure, "DATE")
    if partie in PARTIES or partie == "SECOND":
        return appel("date_part", PARTIES.get(partie, "second"), heure)
    raise non_pris_en_charge(f"EXTRACT({partie} FROM …)")


def _format(noeud: Noeud, permis: str) -> str:
    if not noeud.is_string:
        raise non_pris_en_charge("Un format de date calculé")
    if re.search(r"%%[\w-]", noeud.name):  # sqlglot a pu lire un code dans « %%F »
        raise non_pris_en_charge("%% suivi d'une lettre")
    for code in re.findall(r"%(.?)", noeud.name):
        if not code or code not in permis:
            codes = " ".join(f"%{lettre}" for lettre in permis)
            raise non_pris_en_charge("Ce format de date", f"Codes disponibles : {codes}.")
    return noeud.name


def _formater(n: Noeud) -> Noeud:
    source = n.this.this if type(n.this).__name__.startswith("TsOrDs") else n.this
    heure = _heure_locale(_instant(source, n), n.args.get("zone"))
    # strftime ignore le trimestre : une marque tient sa place.
    modele = re.sub(
        "%.",
        lambda code: "\x01" if code[0] == "%Q" else code[0],
        _format(n.args["format"], "Q" + FORMATS_SURS),
    )
    trimestre = convertir(appel("quarter", heure), "TEXT")
    return appel("replace", appel("strftime", heure, modele), "\x01", trimestre)


def _lire(n: Noeud) -> Noeud:
    modele = _format(n.args["format"], "YmdHMSbB")
    if "%Y" not in modele:
        raise non_pris_en_charge("Lire une date sans %Y")
    cible = "DATE" if isinstance(n, exp.StrToDate) else "TIMESTAMPTZ"
    return convertir(appel("strptime", n.this, modele), cible)


def _date(n: Noeud) -> Noeud:
    return convertir(_heure_locale(_instant(n.this, n), n.args.get("zone")), "DATE")


def _verifier_fuseau(cle: str) -> Callable[[Noeud], Noeud]:
    def verifier(n: Noeud) -> Noeud:
        if n.args.get(cle):
            _fuseau(n.args[cle])
        return n

    return verifier


def _dernier_jour(n: Noeud) -> Noeud:
    unite, avance = _unite(n.args.get("unit") or exp.var("MONTH"))
    if unite not in ("WEEK", "MONTH", "QUARTER", "YEAR"):
        raise non_pris_en_charge(f"LAST_DAY(…, {unite})")
    debut = appel("bq_tronquer", appel("bq_utc", _instant(n.this, n)), unite, avance)
    suivant = plus(debut, appel(f"to_{unite.lower()}s", 1))
    return convertir(plus(suivant, appel("to_days", -1)), "DATE")


def _calendrier(n: Noeud) -> Noeud:
    debut, fin = (convertir(n.args[borne], "DATE") for borne in ("start", "end"))
    pas = n.args.get("step")
    en_mois = bool(pas and pas.text("unit").upper() not in ("DAY", "WEEK"))
    n.set("start", convertir(appel("bq_debut_de_calendrier", debut, fin, en_mois), "DATE"))
    return n


RECRITURES: dict[type, Callable[[Any], Noeud]] = {
    **dict.fromkeys((exp.DateTrunc, exp.DatetimeTrunc, exp.TimestampTrunc), _tronquer),
    **dict.fromkeys((exp.DateAdd, exp.DatetimeAdd, exp.TimestampAdd), _decaler),
    **dict.fromkeys((exp.DateSub, exp.DatetimeSub, exp.TimestampSub), _decaler),
    **dict.fromkeys((exp.DateDiff, exp.DatetimeDiff, exp.TimestampDiff), _ecart),
    **dict.fromkeys((exp.StrToDate, exp.StrToTime), _lire),
    exp.Extract: _extraire,
    exp.DayOfWeek: lambda n: _extraire(exp.Extract(this=exp.var("DAYOFWEEK"), expression=n.this)),
    exp.TimeToStr: _formater,
    exp.Date: _date,
    exp.Datetime: _verifier_fuseau("expression"),
    exp.Timestamp: _verifier_fuseau("zone"),
    exp.CurrentDate: _verifier_fuseau("this"),
    exp.CurrentDatetime: _verifier_fuseau("this"),
    exp.LastDay: _dernier_jour,
    exp.GenerateDateArray: _calendrier,
    exp.UnixToTime: lambda n: convertir(n, "TIMESTAMPTZ"),
    exp.UnixSeconds: lambda n: convertir(appel("floor", appel("epoch", n.this)), "BIGINT"),
}
