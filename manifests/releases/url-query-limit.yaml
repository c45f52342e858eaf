# Queries have 10,000 and 10,001 parameters.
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
              x-kubernetes-validations:
                - rule: "size(url('/?a=1' + '&&&&&&&&&&'.replace('&', '&&&&&&&&&&').replace('&', '&&&&&&&&&&').replace('&', '&&&&&&&&&&').substring(1)).getQuery()) == 1"
                - rule: "size(url('/?a=1' + '&&&&&&&&&&'.replace('&', '&&&&&&&&&&').replace('&', '&&&&&&&&&&').replace('&', '&&&&&&&&&&')).getQuery()) == 1"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: first
spec: {}
