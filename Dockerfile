# mysqlclient has no wheel for Linux, so one stage compiles it and the other runs without a compiler.
FROM python:3.11-slim-bookworm AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc libc6-dev libmariadb-dev pkg-config
WORKDIR /source
COPY . .
RUN python -m venv /opt/qizhongjixie \
    && /opt/qizhongjixie/bin/pip install --no-cache-dir --constraint requirements.txt ".[mysql]"

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends libmariadb3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home qizhongjixie \
    && install -d -m 700 -o qizhongjixie -g qizhongjixie /data
COPY --from=build /opt/qizhongjixie /opt/qizhongjixie
ENV PATH=/opt/qizhongjixie/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    QZJX_DATA_DIR=/data \
    NUMBA_CACHE_DIR=/data/kernels
USER qizhongjixie
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["qizhongjixie"]
# Every address of the container. Who can reach it is decided where the port is published.
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
