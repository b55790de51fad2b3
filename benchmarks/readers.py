"""How the readers' processor time and memory grow at ten times the size. In proportion, both are 10.

python -m benchmarks.readers

Memory is the peak of what Python allocates, which leaves out PDFium's and libxml2's own.
"""

import gc
import json
import tempfile
import time
import timeit
import tracemalloc
from contextlib import chdir
from email.message import EmailMessage
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from surehand.core.actions.files import Unzip
from surehand.core.actions.mail import ReadMail
from surehand.core.files import Receipt
from surehand.drivers.documents.invoice.reader import read_invoice
from surehand.drivers.documents.pdf import read_pdf
from surehand.drivers.files.archives import plan_unzip
from surehand.drivers.mail.rows import rows_of_file
from tests.drivers.documents.samples import ENGLISH, cii, pdf


def mail(times):
    message = EmailMessage()
    message["Subject"] = "Scans"
    for number in range(4 * times):
        message.add_attachment(bytes(500_000), "application", "pdf", filename=f"{number}.pdf")
    Path("a.eml").write_bytes(message.as_bytes())
    return lambda: rows_of_file(ReadMail(folder="a.eml"), 50_000_000)


def archive(times):
    with ZipFile("a.zip", "w", ZIP_DEFLATED) as packed:
        for number in range(50 * times):
            packed.writestr(f"{number}.txt", "Some text. " * 1000)
    return lambda: plan_unzip(Unzip(path="a.zip", to=tempfile.mkdtemp(dir="."))).make(Receipt())


def plain_pdf(times):
    path = pdf(*[ENGLISH] * 3 * times)
    return lambda: read_pdf(path)


def invoice_pdf(times):
    path = pdf(*[ENGLISH] * 3 * times)
    return lambda: read_invoice(path)


def invoice_xml(times):
    line = "<{0}><{1}>1</{1}></{0}>".format("IncludedSupplyChainTradeLineItem", "LineTotalAmount")
    Path("a.xml").write_text(cii().replace("<Settlement>", f"{line * 300 * times}<Settlement>"))
    return lambda: read_invoice(Path("a.xml"))


def cost(read):
    """The best of seven times. The first reading loads the libraries, and tracing would slow a timed one."""
    read()
    seconds = min(timeit.repeat(read, gc.enable, time.process_time, repeat=7, number=1))
    tracemalloc.start()
    read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def main():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for reader in (mail, archive, plain_pdf, invoice_pdf, invoice_xml):
            (time_1, memory_1), (time_10, memory_10) = (cost(reader(times)) for times in (1, 10))
            ratios = {"time": round(time_10 / time_1, 1), "memory": round(memory_10 / memory_1, 1)}
            print(json.dumps({"reader": reader.__name__, **ratios}), flush=True)


if __name__ == "__main__":
    main()
