"""Running a BERT, RoBERTa, XLM-R or DeBERTa-v2/v3 encoder from its weights.

onnxruntime does the large matrix products, unless the kernel in `avx2` is faster. All that lies
between them is fused into a few kernels, and the tokens of a batch are the rows of one matrix, so
no time goes on padding and a text's result does not depend on the others.
"""
