# spec.versions[0].deprecationWarning: FieldValueInvalid: Invalid value: " ": must only contain printable UTF-8 characters; non-printable character found at index 0
# Found by `crdmatrix hunt`: seed 2, case 34 (definitions).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things2.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing2, plural: things2}
  scope: Namespaced
  versions:
  - deprecated: true
    deprecationWarning: " "
    name: v1
    schema: {openAPIV3Schema: {type: object}}
    served: true
    storage: true
