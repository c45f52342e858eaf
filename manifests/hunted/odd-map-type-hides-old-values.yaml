# spec.validation.openAPIV3Schema.properties[spec].properties[a].x-k … sValue()": oldSelf cannot be used on the uncorrelatable portion of the schema within spec.validation.openAPIV3Schema.properties[spec]
# Found by `crdmatrix hunt`: seed 12, case 277 (schemas).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things9.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing9, plural: things9}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              a:
                type: boolean
                x-kubernetes-validations: [{optionalOldSelf: true, rule: "oldSelf.hasValue()"}]
            type: object
            x-kubernetes-map-type: other
        type: object
    served: true
    storage: true
