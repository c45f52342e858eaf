# spec.validation.openAPIV3Schema.properties[metadata]: FieldValueForbidden: Forbidden: must not specify anything other than name and generateName, but metadata is implicitly specified
# Found by `crdmatrix hunt`: seed 9, case 324 (schemas).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things2.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing2, plural: things2}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties: {metadata: {required: [], type: object}}
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
