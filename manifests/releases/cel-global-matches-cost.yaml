# The function form of matches reads every string of a long list.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                items: {type: array, maxItems: 1000, items: {type: string, maxLength: 10000}}
              x-kubernetes-validations:
                - rule: "self.items.all(item, matches(item, '^[a-z]+[0-9]*$'))"
