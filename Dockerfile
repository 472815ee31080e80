FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home workbench \
    && install --directory --owner workbench /data

USER workbench
ENV WORKBENCH_DATA_DIR=/data
EXPOSE 8000
CMD ["workbench", "serve", "--host", "0.0.0.0"]
