# ConfigMaps, Secrets, ServiceAccounts and Namespaces, with updates.
apiVersion: v1
kind: ConfigMap
metadata: {name: keys}
data: {a b: c, ..a: b, both: a}
binaryData: {both: YQ==, .: YQ==}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen}
immutable: true
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen}
data: {a: c}
binaryData: {b: YQ==}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen, labels: {a: b}}
immutable: true
data: {a: b}
---
apiVersion: v1
kind: Secret
metadata: {name: frozen}
immutable: true
stringData: {a: b}
---
apiVersion: v1
kind: Secret
metadata: {name: frozen}
immutable: true
data: {a: Yg==}
---
apiVersion: v1
kind: Secret
metadata: {name: frozen}
type: kubernetes.io/basic-auth
stringData: {a b: c}
---
apiVersion: v1
kind: Secret
metadata: {name: token}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: Secret
metadata: {name: ssh}
type: kubernetes.io/ssh-auth
stringData: {ssh-privatekey: ''}
---
apiVersion: v1
kind: Secret
metadata: {name: docker-missing}
type: kubernetes.io/dockercfg
---
apiVersion: v1
kind: Secret
metadata: {name: docker-syntax}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{auths: {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: docker-array}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '[]'}
---
apiVersion: v1
kind: Secret
metadata: {name: tls-missing}
type: kubernetes.io/tls
---
apiVersion: v1
kind: Secret
metadata: {name: tls-empty}
type: kubernetes.io/tls
stringData:
  tls.crt: ""
  tls.key: ""
---
apiVersion: v1
kind: Secret
metadata: {name: tls-switched}
type: kubernetes.io/tls
stringData:
  tls.crt: "-----BEGIN PRIVATE KEY-----\nYQ==\n-----END PRIVATE KEY-----"
  tls.key: ""
---
apiVersion: v1
kind: Secret
metadata: {name: tls-other}
type: kubernetes.io/tls
stringData:
  tls.crt: "-----BEGIN OTHER-----\nYQ==\n-----END OTHER-----"
  tls.key: ""
---
apiVersion: v1
kind: Secret
metadata: {name: tls-no-key}
type: kubernetes.io/tls
stringData:
  tls.crt: "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----"
  tls.key: ""
---
apiVersion: v1
kind: Secret
metadata: {name: tls-two-certificates}
type: kubernetes.io/tls
stringData:
  tls.crt: "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----"
  tls.key: "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----"
---
apiVersion: v1
kind: Secret
metadata: {name: tls-other-key}
type: kubernetes.io/tls
stringData:
  tls.crt: "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----"
  tls.key: "-----BEGIN OTHER-----\nYQ==\n-----END OTHER-----"
---
apiVersion: v1
kind: Secret
metadata: {name: tls-malformed}
type: kubernetes.io/tls
stringData:
  tls.crt: "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----"
  tls.key: "-----BEGIN PRIVATE KEY-----\nYQ==\n-----END PRIVATE KEY-----"
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: a, annotations: {kubernetes.io/enforce-mountable-secrets: 'true'}}
secrets: [{name: a, namespace: b}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: a, annotations: {kubernetes.io/enforce-mountable-secrets: 'false'}}
---
apiVersion: v1
kind: Namespace
metadata: {name: a.b}
spec: {finalizers: [a b, example.com/a]}
---
apiVersion: v1
kind: Namespace
metadata: {name: finalized}
spec: {finalizers: [example.com/a]}
---
apiVersion: v1
kind: Namespace
metadata: {name: finalized}
spec: {finalizers: [a]}
