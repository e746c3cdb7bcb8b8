FROM python:3.11-slim-bookworm
ENV SUBJSITE_HOME=/data PYTHONUNBUFFERED=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --create-home subjsite && install -d -o subjsite /data
USER subjsite
RUN SUBJSITE_HOME=/tmp/unused subjsite fetch_parser && rm -r /tmp/unused
CMD ["subjsite", "start", "--host", "0.0.0.0"]
