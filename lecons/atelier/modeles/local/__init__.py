"""`MODEL=local` : un vrai modèle sur cette machine, servi par llama.cpp. Voir docs/modeles.md."""
