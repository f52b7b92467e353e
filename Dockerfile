FROM python:3.11-slim AS build
WORKDIR /src
# The dependencies come first, so that a change of source reuses their layer.
COPY requirements.lock ./
RUN python -m venv /opt/rankmart \
    && /opt/rankmart/bin/pip install --quiet --no-cache-dir --no-deps --requirement requirements.lock
COPY pyproject.toml dbt_project.yml README.md LICENSE ./
COPY macros macros
COPY models models
COPY seeds seeds
COPY python python
RUN /opt/rankmart/bin/pip install --quiet --no-cache-dir --no-deps --no-build-isolation .

FROM python:3.11-slim
COPY --from=build /opt/rankmart /opt/rankmart
# A home that any `docker run --user` can write to.
ENV PATH=/opt/rankmart/bin:$PATH HOME=/tmp
RUN install -d -m 1777 /data
WORKDIR /data
USER 10001:10001
ENTRYPOINT ["rankmart"]
CMD ["--help"]
