"""Les modèles que proposent `changer_de_modele` et `atelier modele installer`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FichierPublie:
    nom: str
    octets: int
    sha256: str


@dataclass(frozen=True)
class Offre:
    depot: str
    revision: str
    fichiers: tuple[FichierPublie, ...]
    licence: str
    memoire: int  # octets, une fois le serveur lancé
    aptitudes: str
    octets_convertis: int = 0  # zéro : l'éditeur publie déjà un fichier GGUF
    cache: int = 128  # Mio, pour les débuts de requête déjà lus

    @property
    def octets(self) -> int:
        return sum(fichier.octets for fichier in self.fichiers)

    @property
    def octets_au_plus(self) -> int:
        """Pendant la conversion, le disque porte les deux formes du modèle."""
        return self.octets + self.octets_convertis

    def decrire(self, nom: str) -> str:
        return (
            f"{nom} : {self.depot}, licence {self.licence}.\n"
            f"  {en_clair(self.octets)} à télécharger. Sur le disque : {en_clair(self.octets_au_plus)} "
            f"pendant la conversion, {en_clair(self.octets_convertis or self.octets)} ensuite. "
            f"Environ {en_clair(self.memoire)} de mémoire.\n  {self.aptitudes}"
        )


OFFRES = {
    "petit": Offre(
        depot="ibm-granite/granite-4.0-350m",
        revision="bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2",
        fichiers=(
            FichierPublie(
                "config.json",
                1_764,
                "089690e22b9eafadcdd385afa5b6f3ea2446674ff5398c71df23be059d7c795d",
            ),
            FichierPublie(
                "chat_template.jinja",
                6_418,
                "9524df67b77a7b25a2dfee898f75b316a157eb9d855b51e32aeac79d7c8a83ce",
            ),
            FichierPublie(
                "tokenizer.json",
                7_153_421,
                "e2bad66439538cb4d5a7580680932432ed9ece9d3b8577e675512bdf11599253",
            ),
            FichierPublie(
                "model.safetensors",
                704_786_224,
                "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc",
            ),
        ),
        licence="Apache-2.0",
        memoire=1_100_000_000,
        aptitudes="Très petit, il sait choisir un outil et l'appeler, mais ne mène pas une tâche "
        "en plusieurs étapes, invente des valeurs et répond souvent en anglais.",
        octets_convertis=378_136_832,
    ),
    "grand": Offre(
        depot="HuggingFaceTB/SmolLM3-3B",
        revision="fcdab600285a1a9288ed2b08a38e2499bb9cca79",
        fichiers=(
            FichierPublie(
                "config.json",
                1_915,
                "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1",
            ),
            FichierPublie(
                "tokenizer.json",
                17_208_819,
                "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
            ),
            FichierPublie(
                "model-00001-of-00002.safetensors",
                4_966_315_264,
                "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
            ),
            FichierPublie(
                "model-00002-of-00002.safetensors",
                1_183_919_744,
                "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
            ),
        ),
        licence="Apache-2.0",
        memoire=4_300_000_000,
        aptitudes="Il parle français et fait tourner les agents du cours, en quelques secondes par "
        "appel. Il lui arrive de se tromper.",
        octets_convertis=1_869_430_624,
        cache=768,
    ),
}
# Ce qui a pu s'installer sous le même nom, par empreinte : les enregistrements citent ce dépôt.
DEPOTS_RETIRES = {
    "97c417dcc0534b0737c74016fb2af083cb17c3b51eaac621192d23961b7024eb": (
        "ibm-granite/granite-4.0-micro-GGUF"
    ),
}


def en_clair(octets: int) -> str:
    """« 712 Mo », « 2,1 Go »."""
    if octets < 1e9:
        return f"{octets / 1e6:.0f} Mo"
    return f"{octets / 1e9:.1f} Go".replace(".", ",")
