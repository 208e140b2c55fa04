"""Stand-ins for gensim's and scikit-learn's interfaces."""
