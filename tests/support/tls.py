import ssl
import subprocess

from tests.support.space import program


def certificate_for(folder, name):
    """A server's context for "DNS:docs.test" or "IP:127.0.0.1", and the self-signed certificate that it shows."""
    stem = name.partition(":")[2]
    key, certificate = folder / f"{stem}.key", folder / f"{stem}.pem"
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN={stem}"
    subprocess.run(
        [
            program("openssl"),
            *request.split(),
            "-addext",
            f"subjectAltName={name}",
            "-keyout",
            key,
            "-out",
            certificate,
        ],
        check=True,
        capture_output=True,
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    return tls, certificate
