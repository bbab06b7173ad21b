# One image for every step, and for the tracking server. torch brings its own CUDA libraries.
ARG BASE_IMAGE=python:3.14-slim-bookworm
FROM ${BASE_IMAGE}

# Triton and torch.compile build kernels at run time, and sed_scores_eval needs C++ to install.
# ffmpeg cuts the clips that come from YouTube.
RUN (command -v g++ && command -v ffmpeg) \
    || (apt-get update && apt-get install -y --no-install-recommends g++ ffmpeg && rm -rf /var/lib/apt/lists/*)
RUN python3 -m venv /opt/sedlab
ENV PATH=/opt/sedlab/bin:$PATH

# Dependencies have a layer of their own, so that a change of code does not install them again.
COPY pyproject.toml constraints.txt /src/
# The usual torch needs CUDA 13. For V100s and older drivers, name an index of builds for an older CUDA.
ARG TORCH_INDEX_URL=""
RUN [ -z "$TORCH_INDEX_URL" ] || pip install --no-cache-dir --index-url "$TORCH_INDEX_URL" "$(grep ^torch== /src/constraints.txt)"
RUN python -c "import tomllib; p = tomllib.load(open('/src/pyproject.toml', 'rb'))['project']; \
extras = p['optional-dependencies']; print(*p['dependencies'], *extras['reference'], *extras['server'], *extras['youtube'], sep='\n')" \
      > /src/requirements.txt \
    && pip install --no-cache-dir -c /src/constraints.txt -r /src/requirements.txt

COPY README.md LICENSE hatch_build.py /src/
COPY sedlab /src/sedlab
COPY sed_core /src/sed_core
COPY components /src/components
COPY pipelines /src/pipelines
COPY docker/as-folder-owner /usr/local/bin/
ARG SEDLAB_COMMIT=unknown
RUN pip install --no-cache-dir --no-deps /src \
    && rm -r /src \
    && useradd --uid 10001 --no-create-home sedlab \
    && install -d -o 10001 -g 10001 /mlflow

# A cluster may pick another user, so all that a step writes goes under /tmp.
ENV HOME=/tmp USER=sedlab NUMBA_CACHE_DIR=/tmp/numba PYTHONUNBUFFERED=1 \
    MLFLOW_DISABLE_TELEMETRY=true MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false GIT_PYTHON_REFRESH=quiet
WORKDIR /tmp
USER 10001:10001
CMD ["sedlab", "--help"]
