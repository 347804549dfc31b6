"""Déposer le cours chez l'apprenant, et le mettre à jour sans rien perdre de son travail."""
