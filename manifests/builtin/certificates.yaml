# Certificate requests and trust bundles, made with throwaway keys.
# The server replaces the requester.
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: ecdsa}
spec:
  signerName: example.test/a
  usages: [client auth]
  uid: a
  extra: {a: [a]}
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIR01HNENBUUF3RERFS01BZ0dBMVVFQXd3QllUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJNTEswK3BnUmxTTHgzNElSdlpZVFJyNStTcGI5WjlOTjhteU1nUTFscU9lZXFTZUE4VkZFZi9KRHVxci8rNnQvMjdjY2hqUFhSWmJrc1QwZjVOaTY3cWdBREFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUVBcnRjWnNmWWJhVnd3ZlRwdGZQLzRUVnNhMFNqeE9iUlVQVmJrbDB2VzdoSUNJREt3alpLSnFhZDVhRWwyYVJjbnlsM2VJdWtxRmNKZ0RLbkJDQ0tORFVRRgotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
# An update cannot change the spec, and is not rejected for trying.
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: ecdsa}
spec:
  signerName: example.test/a
  usages: [client auth]
  expirationSeconds: 1
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KWVE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: rsa}
spec:
  signerName: example.test/a
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlJQlN6Q0J0UUlCQURBTU1Rb3dDQVlEVlFRRERBRmhNSUdmTUEwR0NTcUdTSWIzRFFFQkFRVUFBNEdOQURDQmlRS0JnUURRWjdxcUwyaThZWlRvcTVWSldqY1craXJGRmJwaW03d1ArUGhvbU9kZjE4Ti8raVJMcCtkSEVPRmpFU1pqUXRJRDdBMG9oR0toWEtQV0xaaGxHcHJkMkZNY2tzN2hMNUNGdjNOZmZRSHl2emk4bzdpQWVkYWErdDVrbDVpZW9hcElxTHVHUWZBLzAxR1JpaXlEMDREQWZ5d2p0dlFxTER1KzdBNUNpQVF4eXdJREFRQUJvQUF3RFFZSktvWklodmNOQVFFTEJRQURnWUVBYUppa0NlQ2ZwRlVyT1J3S1RScU1TbFMxZ012WjhhM2IrRzlNMXZ0bjRJelRJZWZYdmlmclhYZjNSL2ZsYU56RmdmWWtlQzFSNWM3dFcxUG1leDN5MWcxTG15VENCS3ZkQUZtMmYyL3lGM3hCWGJvWW1nbVU2cTNZbm15TTZsOWNTdUVuRjdLTkRTK0FRWjhVbEh6N3M2aDZRUXR6aUJ4M2h3ZFdkUHJnS1BrPQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: wrong-signature-ed}
spec:
  signerName: example.test/a
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTE1EOENBUUF3RERFS01BZ0dBMVVFQXd3QllUQXFNQVVHQXl0bGNBTWhBSzNpVDlRa1F6V2lvQUsxUFdpSS9aekFQQWI1QnREZHp5bHBGTTRYWjFsUm9BQXdCUVlESzJWd0EwRUFDUm9BbTZhYlF6Sk5zNTE3WGlIaUZXZVMyK2MwWkI1ZERtYzEvcnQ1RG54R0hVZnZkbVJ2S0wrMy9qL2tPZ0JMaWhuVm1JMUNMOTBBY0VqbEVBdTZCdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: wrong-signature-p256}
spec:
  signerName: example.test/a
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIR01HNENBUUF3RERFS01BZ0dBMVVFQXd3QllUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJNTEswK3BnUmxTTHgzNElSdlpZVFJyNStTcGI5WjlOTjhteU1nUTFscU9lZXFTZUE4VkZFZi9KRHVxci8rNnQvMjdjY2hqUFhSWmJrc1QwZjVOaTY3cWdBREFLQmdncWhrak9QUVFEQWdOSUFEQkZBaUVBcnRjWnNmWWJhVnd3ZlRwdGZQLzRUVnNhMFNqeE9iUlVQVmJrbDB2VzdoSUNJREt3alpLSnFhZDVhRWwyYVJjbnlsM2VJdWtxRmNKZ0RLbkJDQ0tORFVRRQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: wrong-signature-rsa}
spec:
  signerName: example.test/a
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlJQlN6Q0J0UUlCQURBTU1Rb3dDQVlEVlFRRERBRmhNSUdmTUEwR0NTcUdTSWIzRFFFQkFRVUFBNEdOQURDQmlRS0JnUURRWjdxcUwyaThZWlRvcTVWSldqY1craXJGRmJwaW03d1ArUGhvbU9kZjE4Ti8raVJMcCtkSEVPRmpFU1pqUXRJRDdBMG9oR0toWEtQV0xaaGxHcHJkMkZNY2tzN2hMNUNGdjNOZmZRSHl2emk4bzdpQWVkYWErdDVrbDVpZW9hcElxTHVHUWZBLzAxR1JpaXlEMDREQWZ5d2p0dlFxTER1KzdBNUNpQVF4eXdJREFRQUJvQUF3RFFZSktvWklodmNOQVFFTEJRQURnWUVBYUppa0NlQ2ZwRlVyT1J3S1RScU1TbFMxZ012WjhhM2IrRzlNMXZ0bjRJelRJZWZYdmlmclhYZjNSL2ZsYU56RmdmWWtlQzFSNWM3dFcxUG1leDN5MWcxTG15VENCS3ZkQUZtMmYyL3lGM3hCWGJvWW1nbVU2cTNZbm15TTZsOWNTdUVuRjdLTkRTK0FRWjhVbEh6N3M2aDZRUXR6aUJ4M2h3ZFdkUHJnS1BnPQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
# The subject has the group system:masters.
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: superuser}
spec:
  signerName: kubernetes.io/kube-apiserver-client
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHa01GZ0NBUUF3SlRFS01BZ0dBMVVFQXd3QllURVhNQlVHQTFVRUNnd09jM2x6ZEdWdE9tMWhjM1JsY25Nd0tqQUZCZ01yWlhBRElRQ3Q0ay9VSkVNMW9xQUN0VDFvaVAyY3dEd0crUWJRM2M4cGFSVE9GMmRaVWFBQU1BVUdBeXRsY0FOQkFDdHpzT0VEaVdyeUJ5QThUTEwxRzlzbFh6L0JLRk42UDl3MDZoZDVDdWpjb1gzTERYeVcxT01QUjYxMVZ0T2lyQW5GN0NoQ1ZKZlNLUXl2STRPdmZncz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
---
apiVersion: certificates.k8s.io/v1
kind: ClusterTrustBundle
metadata: {name: "example.test:a:b"}
spec:
  signerName: example.test/a
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIHbMIGOoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWEwIBcNMjcwMTA4MTQxNzE3WhgPMjEyNjEyMTUxNDE3MTdaMAwxCjAIBgNVBAMMAWEwKjAFBgMrZXADIQCt4k/UJEM1oqACtT1oiP2cwDwG+QbQ3c8paRTOF2dZUaMTMBEwDwYDVR0TAQH/BAUwAwEB/zAFBgMrZXADQQBi7pqCiWW1cqj4ILFj7D/UkIwOiFdzJc0rwpoG8c3wXTbIPa0WtKXrhPr0rJvrwPA8YCXtF5hcHzf/cregmvcC
    -----END CERTIFICATE-----
---
apiVersion: certificates.k8s.io/v1
kind: ClusterTrustBundle
metadata: {name: "example.test:a:b"}
spec:
  trustBundle: |
    none
---
apiVersion: certificates.k8s.io/v1
kind: ClusterTrustBundle
metadata: {name: "duplicate"}
spec:
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIHbMIGOoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWEwIBcNMjcwMTA4MTQxNzE3WhgPMjEyNjEyMTUxNDE3MTdaMAwxCjAIBgNVBAMMAWEwKjAFBgMrZXADIQCt4k/UJEM1oqACtT1oiP2cwDwG+QbQ3c8paRTOF2dZUaMTMBEwDwYDVR0TAQH/BAUwAwEB/zAFBgMrZXADQQBi7pqCiWW1cqj4ILFj7D/UkIwOiFdzJc0rwpoG8c3wXTbIPa0WtKXrhPr0rJvrwPA8YCXtF5hcHzf/cregmvcC
    -----END CERTIFICATE-----
    -----BEGIN CERTIFICATE-----
    MIHbMIGOoAMCAQICAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWEwIBcNMjcwMTA4MTQxNzE3WhgPMjEyNjEyMTUxNDE3MTdaMAwxCjAIBgNVBAMMAWEwKjAFBgMrZXADIQCt4k/UJEM1oqACtT1oiP2cwDwG+QbQ3c8paRTOF2dZUaMTMBEwDwYDVR0TAQH/BAUwAwEB/zAFBgMrZXADQQBi7pqCiWW1cqj4ILFj7D/UkIwOiFdzJc0rwpoG8c3wXTbIPa0WtKXrhPr0rJvrwPA8YCXtF5hcHzf/cregmvcC
    -----END CERTIFICATE-----
---
apiVersion: certificates.k8s.io/v1
kind: ClusterTrustBundle
metadata: {name: "entries"}
spec:
  trustBundle: |
    -----BEGIN CERTIFICATE-----
    MIHVMIGIoAMCAQICAQMwBQYDK2VwMAwxCjAIBgNVBAMMAWMwIBcNMjcwMTA4MTQxNzE3WhgPMjEyNjEyMTUxNDE3MTdaMAwxCjAIBgNVBAMMAWMwKjAFBgMrZXADIQCt4k/UJEM1oqACtT1oiP2cwDwG+QbQ3c8paRTOF2dZUaMNMAswCQYDVR0TBAIwADAFBgMrZXADQQDwd8xztBsr+QDaaPk/HUkpcS/D/+WUWJ0vsZHge4R2lvVJx5tVmaD2Ug+M91SY30TvEsg5pbn8lJU/+KFTbMUP
    -----END CERTIFICATE-----
    -----BEGIN A-----
    YQ==
    -----END A-----
    -----BEGIN CERTIFICATE-----
    YQ==
    -----END CERTIFICATE-----
    -----BEGIN CERTIFICATE-----
    a: b
    YQ==
    -----END CERTIFICATE-----
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: a}
spec: {signerName: example.test/a, podName: a, podUID: a, serviceAccountName: a, serviceAccountUID: a, nodeName: a, nodeUID: a, stubPKCS10Request: "MIGLMD8CAQAwDDEKMAgGA1UEAwwBYTAqMAUGAytlcAMhAK3iT9QkQzWioAK1PWiI/ZzAPAb5BtDdzylpFM4XZ1lRoAAwBQYDK2VwA0EACRoAm6abQzJNs517XiHiFWeS2+c0ZB5dDmc1/rt5DnxGHUfvdmRvKL+3/j/kOgBLihnVmI1CL90AcEjlEAu6Bg=="}
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: a}
spec: {signerName: example.test/a, podName: a, podUID: a, serviceAccountName: a, serviceAccountUID: a, nodeName: a, nodeUID: a, stubPKCS10Request: ""}
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: empty}
spec: {signerName: example.test/a, maxExpirationSeconds: 1, stubPKCS10Request: ""}
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: malformed}
spec: {signerName: example.test/a, podName: a, podUID: a, serviceAccountName: a, serviceAccountUID: a, nodeName: a, nodeUID: a, stubPKCS10Request: "YQ=="}
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: weak-curve}
spec: {signerName: example.test/a, podName: a, podUID: a, serviceAccountName: a, serviceAccountUID: a, nodeName: a, nodeUID: a, stubPKCS10Request: "MIGzMGMCAQAwDDEKMAgGA1UEAwwBYTBOMBAGByqGSM49AgEGBSuBBAAhAzoABH8YircsVcOrlt9MaJFD+5xAffpCqKe66drbNgOCYm/Ebn4wDCA1UHcUvDE61fxHWVCUrJJrrPynoAAwCgYIKoZIzj0EAwIDQAAwPQIdAMM2DTtf4jG8TL2UXYDj/abib+luNq/V7PVq/BACHFjeK737fU66I/uJRYMYwO/ur5RWKII6b8A3u5Q="}
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: weak-modulus}
spec: {signerName: example.test/a, podName: a, podUID: a, serviceAccountName: a, serviceAccountUID: a, nodeName: a, nodeUID: a, stubPKCS10Request: "MIIBSzCBtQIBADAMMQowCAYDVQQDDAFhMIGfMA0GCSqGSIb3DQEBAQUAA4GNADCBiQKBgQDQZ7qqL2i8YZToq5VJWjcW+irFFbpim7wP+PhomOdf18N/+iRLp+dHEOFjESZjQtID7A0ohGKhXKPWLZhlGprd2FMcks7hL5CFv3NffQHyvzi8o7iAedaa+t5kl5ieoapIqLuGQfA/01GRiiyD04DAfywjtvQqLDu+7A5CiAQxywIDAQABoAAwDQYJKoZIhvcNAQELBQADgYEAaJikCeCfpFUrORwKTRqMSlS1gMvZ8a3b+G9M1vtn4IzTIefXvifrXXf3R/flaNzFgfYkeC1R5c7tW1Pmex3y1g1LmyTCBKvdAFm2f2/yF3xBXboYmgmU6q3YnmyM6l9cSuEnF7KNDS+AQZ8UlHz7s6h6QQtziBx3hwdWdPrgKPk="}
---
apiVersion: certificates.k8s.io/v1
kind: PodCertificateRequest
metadata: {name: wrong-signature}
spec: {signerName: example.test/a, podName: a, podUID: a, serviceAccountName: a, serviceAccountUID: a, nodeName: a, nodeUID: a, stubPKCS10Request: "MIGLMD8CAQAwDDEKMAgGA1UEAwwBYTAqMAUGAytlcAMhAK3iT9QkQzWioAK1PWiI/ZzAPAb5BtDdzylpFM4XZ1lRoAAwBQYDK2VwA0EACRoAm6abQzJNs517XiHiFWeS2+c0ZB5dDmc1/rt5DnxGHUfvdmRvKL+3/j/kOgBLihnVmI1CL90AcEjlEAu6Bw=="}
