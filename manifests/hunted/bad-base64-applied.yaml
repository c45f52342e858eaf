# rejected: 500 failed to convert new object (/things0.hunt.test; api … tured object to apiextensions.k8s.io/v1, Kind=CustomResourceDefinition: error decoding from json: illegal base64 data at input byte 0
# Found by `crdmatrix hunt`: seed 7, case 95 (definitions).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things0.hunt.test}
spec:
  conversion: {webhook: {clientConfig: {caBundle: "!"}}}
  group: hunt.test
  names: {kind: Thing0, plural: th}
  scope: Namespaced
  versions: []
