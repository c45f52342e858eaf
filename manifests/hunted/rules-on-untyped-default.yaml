# spec.validation.openAPIV3Schema.properties[spec].default: FieldValueInvalid: Invalid value: "": rule compiler initialization error: failed to convert to declType for CEL validation rules
# Found by `crdmatrix hunt`: seed 5, case 2 (schemas).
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
        properties:
          spec:
            default: 4294967296
            x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-validations: [{messageExpression: " ", rule: "self==self"}]
        type: object
    served: true
    storage: true
