"""Fabrique les trois pièces jointes fictives de la leçon 20 : `python -m scripts.fabriquer_les_pieces`."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageFont
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from atelier import donnees

COLIS = """commande;pièce;quantité;état
C-302;Plateau en chêne;1;fêlé
C-302;Pied;4;intact
C-302;Sachet de vis (liste fictive);1;intact
"""
FACTURE = [
    "Atelier Nord : facture fictive",
    "Commande C-302",
    "Table basse en chêne : 240 €",
    "Réglée par carte",
]


def ecrire_un_pdf(pages: list[list[str]], fichier: Path) -> None:
    def dictionnaire(**noms: str) -> DictionaryObject:
        return DictionaryObject({NameObject(f"/{c}"): NameObject(f"/{v}") for c, v in noms.items()})

    police = dictionnaire(
        Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding"
    )
    pdf = PdfWriter()
    for lignes in pages:
        page = pdf.add_blank_page(420, 298)
        polices = DictionaryObject({NameObject("/F1"): police})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): polices})
        texte = " ".join(f"<{ligne.encode('cp1252').hex()}> Tj T*" for ligne in lignes)
        contenu = ContentStream(None, pdf)
        contenu.set_data(f"BT /F1 14 Tf 28 TL 40 240 Td {texte} ET".encode())
        page.replace_contents(contenu)
    pdf.write(fichier)


def dessiner_la_table(fichier: Path) -> None:
    image = Image.new("RGB", (480, 300), "#ece7df")
    crayon = ImageDraw.Draw(image)
    for x, y in [(130, 130), (390, 130), (75, 165), (335, 165)]:
        crayon.rectangle((x, y, x + 16, y + 85), "#7a5230")
    crayon.polygon([(120, 80), (430, 80), (365, 160), (55, 160)], "#c4955c")
    crayon.polygon([(55, 160), (365, 160), (430, 80), (430, 94), (365, 174), (55, 174)], "#9c6d3c")
    crayon.line([(270, 80), (246, 104), (258, 118), (222, 140), (228, 174)], "#2b1a0c", 4)
    crayon.text((14, 270), "Dessin fictif, commande C-302", "#444", ImageFont.load_default(16))
    image.filter(ImageFilter.SMOOTH).save(fichier, optimize=True)


def main() -> None:
    dossier = donnees("courrier", "pieces")
    dossier.mkdir(parents=True, exist_ok=True)
    # Comme l'enregistre un tableur français sous Windows.
    (dossier / "colis.csv").write_text(COLIS, encoding="cp1252", newline="\r\n")
    ecrire_un_pdf([FACTURE], dossier / "facture.pdf")
    dessiner_la_table(dossier / "table.png")


if __name__ == "__main__":
    main()
