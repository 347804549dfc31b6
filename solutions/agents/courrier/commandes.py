"""Les commandes d'Atelier Nord, un fabricant de meubles. Tout y est fictif."""

COMMANDES = {
    "C-301": {"article": "Tabouret", "prix": 80, "statut": "livrée"},
    "C-302": {"article": "Table basse", "prix": 240, "statut": "livrée"},
    "C-303": {"article": "Étagère", "prix": 320, "statut": "expédiée"},
    "C-304": {"article": "Buffet", "prix": 890, "statut": "en fabrication"},
}


def consulter_la_commande(numero: str) -> dict:
    """Donne l'article, le prix et le statut d'une commande. numero : comme C-301."""
    commande = COMMANDES.get(str(numero).strip().upper())
    return dict(commande) if commande else {"erreur": f"La commande {numero} n'existe pas."}
