"""Les pages HTML : une pour la classe, une par étudiant. Tout ce qui vient d'une copie est échappé."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape
from pathlib import Path
from statistics import mean, median

from atelier.affichage.vue import phrase
from atelier.exercices import catalogue
from atelier.exercices.juge import A_ECRIRE
from atelier.notation.copie import NOTEE, Copie, Reponse
from atelier.notation.identite import cle
from atelier.notation.releve import COMMENTAIRE, NOTE, Ligne, Releve
from atelier.notation.tableur import nombre

CLASSE = "classe.html"
ECHECS_MONTRES = 8


def pages(releve: Releve, graine: str) -> Iterator[tuple[str, str]]:
    """Le chemin et le contenu de chaque page."""
    adresses: dict[str, str] = {}
    pris: Counter[str] = Counter()
    for ligne in (ligne for ligne in releve.lignes if ligne.copies):
        mots = "-".join(map(cle, re.findall(r"[^\W_]+", ligne.etudiant)))
        nom = re.sub(r"[^\w-]", "", mots)[:50] or "etudiant"
        pris[nom] += 1
        adresses[ligne.etudiant] = f"etudiants/{nom}{f'_{pris[nom]}' * (pris[nom] > 1)}.html"
        yield adresses[ligne.etudiant], _page(ligne.etudiant, _etudiant(releve, ligne))
    yield CLASSE, _page("Rapport de la classe", _classe(releve, adresses, graine))


@cache
def _style() -> str:
    return Path(__file__).with_name("rapport.css").read_text(encoding="utf-8")


def _page(titre: str, corps: str) -> str:
    return (
        '<!doctype html><html lang="fr"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{escape(titre)}</title><style>{_style()}</style></head>"
        f"<body><main><h1>{escape(titre)}</h1>{corps}</main></body></html>\n"
    )


def _table(
    titres: Sequence[str], lignes: Iterable[Sequence[str]], nombres: Sequence[int] = ()
) -> str:
    def rangee(balise: str, cellules: Sequence[str]) -> str:
        classes = [' class="nombre"' * (rang in nombres) for rang in range(len(cellules))]
        cases = (f"<{balise}{c}>{v}</{balise}>" for c, v in zip(classes, cellules, strict=True))
        return f"<tr>{''.join(cases)}</tr>"

    corps = "".join(rangee("td", ligne) for ligne in lignes)
    if not corps:
        return '<p class="discret">Rien à signaler.</p>'
    return f'<div class="defile"><table><thead>{rangee("th", titres)}</thead>{corps}</table></div>'


def _liste(textes: Iterable[str]) -> str:
    elements = "".join(f"<li>{phrase(texte)}</li>" for texte in textes)
    return elements and f"<ul>{elements}</ul>"


def _chiffres(chiffres: dict[str, str]) -> str:
    cases = "".join(f"<div><b>{valeur}</b>{titre}</div>" for titre, valeur in chiffres.items())
    return f'<div class="chiffres">{cases}</div>'


def _note(valeur: float | None) -> str:
    return "—" if valeur is None else nombre(valeur)


def _titre(lecon: catalogue.Lecon) -> str:
    return phrase(f"Leçon {lecon.numero} · {lecon.titre}")


def _etudiant(releve: Releve, ligne: Ligne) -> str:
    """Faite pour lui être envoyée : ni soupçon, ni graine, ni rien des autres."""
    note = "note, fixée par l'enseignant" if NOTE in ligne.corriges else "note"
    total = f"{_note(ligne.total)} / {nombre(releve.maximum)}"
    html = _chiffres({note: f"{_note(ligne.note)} / 20", "points": total})
    if ligne.statut != NOTEE:
        html += f"<section><h3>Statut</h3><p>{escape(ligne.statut)}</p></section>"
    if commentaire := ligne.textes.get(COMMENTAIRE):
        html += (
            f"<section><h3>Commentaire de l'enseignant</h3><p>{escape(commentaire)}</p></section>"
        )
    for numero, copie in ligne.retenues.items():
        lecon = catalogue.lecon(numero)
        html += f'<h2>{_titre(lecon)}</h2><p class="discret">{escape(copie.fichier)}</p>'
        html += "".join(_exercice(releve, ligne, copie, exercice) for exercice in lecon.exercices)
    return html


def _exercice(releve: Releve, ligne: Ligne, copie: Copie, exercice: catalogue.Exercice) -> str:
    reponse, points, sur = (
        copie.reponses[exercice.id],
        ligne.points[exercice.id],
        releve.bareme[exercice.id],
    )
    corrige = exercice.id in ligne.corriges
    part = points / sur if corrige and sur else reponse.part
    classe, signe = ("reussi", "✓") if part >= 1 else ("", "◐") if part else ("manque", "✗")
    bilan = phrase(reponse.bilan) + " · points corrigés par l'enseignant" * corrige
    html = (
        f'<section class="{classe}"><h3><span>{signe} {phrase(exercice.titre)}</span>'
        f'<span class="nombre">{nombre(points)} / {nombre(sur)}</span></h3>'
        f'<p class="discret">{bilan}</p>{_liste(reponse.echecs)}'
        f"<pre>{escape(reponse.code or '(cellule de réponse introuvable)')}</pre>"
    )
    if reponse.aides:
        aides = "".join(f"<pre>{escape(aide)}</pre>" for aide in reponse.aides)
        html += f"<details><summary>Vos autres cellules, avant cette validation</summary>{aides}</details>"
    return html + "</section>"


def _classe(releve: Releve, adresses: dict[str, str], graine: str) -> str:
    def lien(ligne: Ligne) -> str:
        nom = escape(ligne.etudiant)
        return f'<a href="{escape(adresses[ligne.etudiant])}">{nom}</a>' if ligne.copies else nom

    def motifs(ligne: Ligne) -> str:
        ecartees = [f"`{c.fichier}` : {c.statut}." for c in ligne.copies if not c.reponses]
        statut = [f"{ligne.statut[:1].upper()}{ligne.statut[1:]}."]
        return _liste(
            statut * bool(ligne.retenues and ligne.statut != NOTEE) + ecartees + ligne.signalements
        )

    notes = [ligne.note for ligne in releve.lignes if ligne.note is not None]
    douteuses = [ligne for ligne in releve.lignes if ligne.a_regarder]
    absents = [ligne.etudiant for ligne in releve.lignes if not ligne.copies]
    lecons = " ; ".join(
        _titre(lecon) for lecon in releve.lecons if lecon.numero in releve.attendues
    )
    chiffres = {
        "étudiants notés": f"{len(notes)} / {len(releve.lignes)}",
        "moyenne sur 20": _note(round(mean(notes), 1) if notes else None),
        "médiane": _note(round(median(notes), 1) if notes else None),
        "à regarder": str(len(douteuses)),
    }
    html = f'<p class="discret">{lecons} · graine <code>{escape(graine)}</code></p>{_chiffres(chiffres)}'
    html += f'<div class="colonnes"><div><h2>Répartition des notes</h2>{_histogramme(notes)}</div>'
    html += f"<div><h2>Réussite par exercice</h2>{_reussite(releve)}</div></div>"
    html += f"<h2>Échecs les plus fréquents</h2>{_echecs(releve)}<h2>Copies à regarder</h2>"
    rangees = ([lien(ligne), _note(ligne.note), motifs(ligne)] for ligne in douteuses)
    html += _table(["Étudiant", "Note", "Pourquoi"], rangees, [1])
    if absents:
        html += f"<h2>N'ont rien rendu</h2><p>{escape(', '.join(absents))}</p>"
    rangees = (
        [lien(lg), _note(lg.note), _note(lg.total), escape(lg.statut)] for lg in releve.lignes
    )
    return (
        html
        + "<h2>Toutes les notes</h2>"
        + _table(["Étudiant", "Note", "Points", "Statut"], rangees, [1, 2])
    )


def _histogramme(notes: Sequence[float]) -> str:
    effectifs = Counter(min(int(note // 2), 9) for note in notes)
    haut = max(effectifs.values(), default=1)
    barres = "".join(
        f'<div>{effectifs[k] or ""}<i style="height:{8 * effectifs[k] / haut:.2f}rem"></i>'
        f'<span class="discret">{2 * k}–{2 * k + 2}</span></div>'
        for k in range(10)
    )
    return f'<div class="histogramme">{barres}</div>'


def _reussite(releve: Releve) -> str:
    lignes = []
    for exercice in releve.exercices:
        points = [lg.points[exercice.id] for lg in releve.lignes if exercice.id in lg.points]
        if points and (sur := releve.bareme[exercice.id]):
            part = min(1, mean(points) / sur)
            jauge = f'<div class="jauge"><i style="width:{part:.0%}"></i></div>'
            reussis = f"{sum(p >= sur for p in points)} / {len(points)}"
            lignes.append([phrase(exercice.titre), jauge, f"{100 * part:.0f}&nbsp;%", reussis])
    return _table(["Exercice", "Points obtenus", "", "Réussi"], lignes, [2, 3])


def _echecs(releve: Releve) -> str:
    comptes = Counter(
        (nom, _premier_echec(reponse))
        for ligne in releve.lignes
        for copie in ligne.retenues.values()
        for nom, reponse in copie.reponses.items()
        if reponse.echecs
    )
    lignes = (
        [
            str(n),
            f'<div class="exercice">{phrase(catalogue.exercice(nom).titre)}</div>',
            phrase(echec),
        ]
        for (nom, echec), n in comptes.most_common(ECHECS_MONTRES)
    )
    return _table(["Copies", "Exercice", "Premier cas manqué"], lignes, [0])


def _premier_echec(reponse: Reponse) -> str:
    """Sans la ligne fautive, qui change d'une copie à l'autre."""
    if reponse.bilan == A_ECRIRE:
        return "Pas de réponse."
    constat = reponse.echecs[0].partition("\nAttendu")[0]
    return re.sub(r" \(ligne \d+ de [^`)]*(`[^`]*`[^`)]*)*\)", "", constat)
