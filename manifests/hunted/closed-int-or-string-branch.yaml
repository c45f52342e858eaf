# spec.validation.openAPIV3Schema.properties[spec].allOf[0].anyOf[0].type: FieldValueForbidden: Forbidden: must be empty to be structural
# Found by `crdmatrix hunt`: seed 12, case 796 (schemas).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things7.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing7, plural: things7}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            allOf: [{anyOf: [{additionalProperties: false, type: integer}, {type: string}]}]
            x-kubernetes-int-or-string: true
        type: object
    served: true
    storage: true
