# Untested: this image has never been built. docs/deployment.md says how to build and run it.
FROM python:3.11-slim

ENV CHAIRSIDE_CACHE=/opt/models CHAIRSIDE_DATA_DIR=/data CHAIRSIDE_HOST=0.0.0.0
# Only these are copied, so no settings, database or corpus of the checkout ends up in the image.
COPY pyproject.toml constraints.txt README.md /src/
COPY plugin /src/plugin
COPY server /src/server
RUN pip install --no-cache-dir -c /src/constraints.txt "/src[postgres]" \
    && HF_HOME=/tmp/hub chairside prepare \
    && rm -r /src /tmp/hub \
    && useradd --create-home chairside \
    && install -d -o chairside -m 700 /data

USER chairside
VOLUME /data
EXPOSE 8470
ENTRYPOINT ["chairside"]
CMD ["serve"]
