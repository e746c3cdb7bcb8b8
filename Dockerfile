FROM python:3.11.15-slim-bookworm
ENV SUBJSITE_HOME=/data PYTHONUNBUFFERED=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
# The id is fixed, because every machine that mounts the data folder must use the same one.
RUN useradd --uid 1000 --create-home subjsite && install -d -m 700 -o subjsite -g subjsite /data
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .
USER subjsite
WORKDIR /home/subjsite
# Another data folder, so that no secret key is built into the image.
RUN SUBJSITE_HOME=unused subjsite fetch_parser && rm -r unused
EXPOSE 8000
CMD ["subjsite", "start", "--host", "0.0.0.0"]
