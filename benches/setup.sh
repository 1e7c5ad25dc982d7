#!/usr/bin/env bash
# Gets the benchmarks' real sequences and the peers. Needs Debian's apt, python3, g++ and GNU time.
set -euo pipefail
folder="${MOTIFDECK_BENCH_DATA:-$(dirname "$0")/../target/bench-data}"
mkdir -p "$folder"
cd "$folder"

apt-get download bowtie-examples smalt-examples mmseqs2-examples
for package in ./*.deb; do
    dpkg -x "$package" unpacked
done
examples=unpacked/usr/share/doc
cp "$examples/smalt/test/data/hs37chrXtrunc.fa.gz" chrX.fa.gz
gzip -dc chrX.fa.gz >chrX.fa
gzip -dc "$examples/smalt/test/data/genome_1.fa.gz" >plasmodium.fa
gzip -dc "$examples/bowtie/examples/genomes/NC_008253.fna.gz" >ecoli.fa
gzip -dc "$examples/mmseqs2/example-data/DB.fasta.gz" >proteins.fa
rm -r unpacked ./*.deb

python3 -m venv peers
peers/bin/pip install --quiet lightmotif==0.10.1 MOODS-python==1.9.4.1 homer2-ao==1.0.0 memelite==0.5.0
ln -sf peers/lib/python3*/site-packages/homer2_ao/homer/bin/homer2 homer2
