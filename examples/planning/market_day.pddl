; The short way from the mill to the market has a lock; the long way goes by the farm.
(define (problem market-day)
  (:domain canal)
  (:objects mill farm market - quay  flour apples - crate  weir - lock)
  (:init
    (moored farm) (on flour mill) (on apples farm)
    (reach farm mill)   (= (miles farm mill) 4)
    (reach mill farm)   (= (miles mill farm) 4)
    (reach farm market) (= (miles farm market) 6)
    (reach mill market) (= (miles mill market) 2)
    (between weir mill market))
  (:goal (forall (?c - crate) (on ?c market)))
  (:metric minimize (total-cost)))
